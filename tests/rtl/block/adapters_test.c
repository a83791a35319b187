/* The adapters against the importers' decoder, which is itself checked against real programs. */
#include <inttypes.h>
#include <stdlib.h>

#include "tests/rtl/block/bench.h"
#include "traces/import/job.h"

enum {
    NOP = 0x00000013,
    BEQ_BACK = 0xdc75, /* c.beqz s0, .-4 */
    CALL = 0x100000ef, /* jal ra, .+256 */
    RETIRQ = 0x0400000b,
    HANDLER = 0x100,
    TRAP_BITS = 0xfff, /* of its address, that every block keeps */
};

static const bench_block adapters[] = {RVFI_AXI, RVFI64_WISHBONE, ETRACE_WISHBONE,
                                       ETRACE_BLOCKS_AXI};

typedef struct run {
    bench b;
    hl_riscv_isa isa;
    bool is_rvfi;
    uint64_t pc, mask;
    uint32_t insns;
    bool loses; /* the adapter must flush before the next line */
    trace_lines expected;
} run;

static void open_run(run *r, bench_block which)
{
    *r = (run){.isa = {32, false}, .is_rvfi = which == RVFI_AXI || which == RVFI64_WISHBONE};
    bench_open(&r->b, which, which + 1);
    hl_block_start(&r->b.driver);
    r->mask = hl_low_bits(hl_block_read(&r->b.driver, HL_BLOCK_PC_BITS)) - 1;
    if (r->mask >> 32)
        r->isa = (hl_riscv_isa){64, r->is_rvfi};
    r->pc = 0x9abcdef012345678 & r->mask;
}

static void expect(run *r, uint64_t pc, hl_kind kind, uint64_t next)
{
    add_line(&r->expected, 1, pc, kind, next, r->insns);
    r->expected.items[r->expected.count - 1].after_gap = r->loses;
    r->loses = false;
    r->insns = 0;
}

static bench_step step_of(run *r, uint32_t bits, bool taken)
{
    bench_step step = {.insn = hl_riscv_decode(r->isa, r->pc, bits)};
    hl_insn *insn = &step.insn;
    if (bits == RETIRQ && r->isa.has_zcm)
        *insn = (hl_insn){
            .pc = r->pc, .after = r->pc + 4, .bits = bits, .transfers = true, .kind = HL_TRAP_RET};
    step.traps = insn->transfers && insn->kind == HL_TRAP;
    step.next = !insn->transfers || (insn->kind == HL_TAKEN && !taken) ? insn->after
                : hl_insn_has_target(insn)                             ? insn->target
                                           : random_below(&r->b.seed, 0);
    step.next &= r->mask;
    return step;
}

static void expect_branch(run *r, const bench_step *step)
{
    const hl_insn *insn = &step->insn;
    hl_kind kind = step->next == insn->after ? hl_kind_falling_through(insn->kind) : insn->kind;
    bool needs_target = kind != HL_NOT_TAKEN && kind != HL_CALL && kind != HL_ICALL;
    if (!r->is_rvfi && step->interrupted && needs_target)
        r->loses = true;
    else
        expect(r, insn->pc, kind, step->next);
}

static void execute(run *r, bench_step step)
{
    bench_retire(&r->b, &step);
    r->pc = step.traps || step.interrupted ? HANDLER : step.next;
    if (step.traps) {
        expect(r, step.insn.pc, HL_TRAP, HANDLER);
        return;
    }
    r->insns += r->b.pins.which == ETRACE_BLOCKS_AXI ? hl_riscv_size(step.insn.bits) / 2 : 1;
    if (step.insn.transfers)
        expect_branch(r, &step);
    if (step.interrupted)
        expect(r, r->is_rvfi ? step.next : step.insn.after, HL_TRAP, HANDLER);
}

/* E-Trace places a trap at the last instruction that it was told of, unless it is told better. */
static bool is_seen_as(const run *r, const trace_line *seen, const trace_line *expected)
{
    const hl_branch *a = &seen->branch, *b = &expected->branch;
    bool uses_next = b->kind != HL_NOT_TAKEN && b->kind != HL_CALL && b->kind != HL_ICALL;
    if (a->kind != b->kind || seen->after_gap != expected->after_gap ||
        (a->insns != b->insns && !expected->after_gap))
        return false;
    if (b->kind == HL_TRAP)
        return ((b->pc - a->pc) & TRAP_BITS) <= (r->is_rvfi ? 0 : 4);
    return a->pc == b->pc && (!uses_next || a->next == b->next);
}

static void close_run(run *r)
{
    for (int i = 0; i < 16; i++)
        execute(r, step_of(r, NOP, false));
    assert_int_equal(r->b.seen.count, r->expected.count);
    for (size_t i = 0; i < r->expected.count; i++) {
        const hl_branch *seen = &r->b.seen.items[i].branch, *want = &r->expected.items[i].branch;
        if (!is_seen_as(r, &r->b.seen.items[i], &r->expected.items[i]))
            fail_msg("block %d, branch %zu: %" PRIx64 " %d %" PRIx64 " %u, not %" PRIx64
                     " %d %" PRIx64 " %u",
                     (int)r->b.pins.which, i, seen->pc, seen->kind, seen->next, seen->insns,
                     want->pc, want->kind, want->next, want->insns);
    }
    bench_close(&r->b);
    free(r->expected.items);
}

static void every_compressed_instruction_is_the_branch_that_the_decoder_says(void **state)
{
    const bench_block rvfi[] = {RVFI_AXI, RVFI64_WISHBONE};
    for (size_t i = 0; i < HL_LENGTH(rvfi); i++) {
        run r;
        open_run(&r, rvfi[i]);
        for (uint32_t bits = 0; bits <= UINT16_MAX; bits++)
            if (hl_riscv_size(bits) == 2)
                execute(&r, step_of(&r, bits, random_below(&r.b.seed, 2)));
        close_run(&r);
    }
}

static void every_pair_of_registers_makes_the_right_jump(void **state)
{
    run r;
    open_run(&r, RVFI_AXI);
    for (uint32_t rd = 0; rd < 32; rd++) {
        execute(&r, step_of(&r, 0x1000006f | rd << 7, true));
        for (uint32_t rs1 = 0; rs1 < 32; rs1++)
            execute(&r, step_of(&r, 0x67 | rd << 7 | rs1 << 15, true));
    }
    close_run(&r);
}

/* Legal encodings, with those that are easily mistaken for others. */
static uint32_t random_instruction(uint64_t *seed)
{
    static const uint32_t chosen[] = {
        0x30200073, 0x10200073, 0x00200073, 0x70200073, 0x7b200073, /* mret and its kin */
        0x10500073, 0x12200073, 0x22200073, 0x62200073, 0x66200073, /* wfi, fences with rs2 = x2 */
        0x30202073, 0x00000073, 0x00100073, 0x9002,     RETIRQ, /* csrr medeleg, ecall, ebreak */
        0xfc000073, 0xfc250073, 0xcc200073,                     /* custom, such as cflush.d.l1 */
        0x004000ef, 0x0040006f, 0x00000263, 0x2009,     0xc009, /* to the next instruction */
        0x002000ef, 0x00000163, 0x2011,     0xc011,             /* 2 bytes from it */
        0x004020ef, 0x004800ef, 0x804000ef, 0x000002e3,         /* a power of two from it */
    };
    uint32_t bits = random_below(seed, 0);
    switch (random_below(seed, 10)) {
    case 0:
        return chosen[random_below(seed, HL_LENGTH(chosen))];
    case 1:
        return (bits & ~0x207fU) | 0x63;
    case 2:
        return (bits & ~0xd7fU) | 0x6f;
    case 3:
        return (bits & 0xfff28280) | 0x67;
    case 4:
    case 5:
        return (bits & 0xfffc) | random_below(seed, 3);
    default:
        return (bits & ~0x40U) | 3;
    }
}

static void random_code_with_traps_gives_the_right_branches(void **state)
{
    for (size_t i = 0; i < HL_LENGTH(adapters); i++) {
        run r;
        open_run(&r, adapters[i]);
        uint64_t *seed = &r.b.seed;
        for (unsigned n = test_rounds(20000, 400000); n; n--) {
            bench_step step = step_of(&r, random_instruction(seed), random_below(seed, 2));
            bool to_next = step.insn.transfers && step.insn.target == step.insn.after;
            step.traps |= !random_below(seed, 30);
            step.interrupted = !step.traps && !random_below(seed, 20) && (r.is_rvfi || !to_next);
            execute(&r, step);
            bench_run(&r.b, (step.interrupted && r.is_rvfi) + !random_below(seed, 4));
        }
        close_run(&r);
    }
}

static void interrupt_after(run *r, uint32_t bits)
{
    bench_step step = step_of(r, bits, true);
    step.interrupted = true;
    execute(r, step);
}

static void rvfi_finds_a_cycle_for_an_interrupt_on_either_side(void **state)
{
    run r;
    open_run(&r, RVFI_AXI);
    interrupt_after(&r, BEQ_BACK);
    execute(&r, step_of(&r, NOP, true));
    interrupt_after(&r, NOP);
    execute(&r, step_of(&r, CALL, true));
    close_run(&r);
}

static void rvfi_places_an_interrupt_that_follows_a_late_one(void **state)
{
    for (unsigned pause = 1; pause < 3; pause++) {
        run r;
        open_run(&r, RVFI_AXI);
        interrupt_after(&r, BEQ_BACK);
        interrupt_after(&r, NOP);
        bench_run(&r.b, pause);
        close_run(&r);
    }
}

static void rvfi_flushes_when_both_cycles_hold_branches(void **state)
{
    run r;
    open_run(&r, RVFI_AXI);
    interrupt_after(&r, BEQ_BACK);
    execute(&r, step_of(&r, CALL, true));
    r.expected.items[--r.expected.count - 1].after_gap = true;
    close_run(&r);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_compressed_instruction_is_the_branch_that_the_decoder_says),
        cmocka_unit_test(every_pair_of_registers_makes_the_right_jump),
        cmocka_unit_test(random_code_with_traps_gives_the_right_branches),
        cmocka_unit_test(rvfi_finds_a_cycle_for_an_interrupt_on_either_side),
        cmocka_unit_test(rvfi_places_an_interrupt_that_follows_a_late_one),
        cmocka_unit_test(rvfi_flushes_when_both_cycles_hold_branches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
