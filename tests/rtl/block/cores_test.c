/*
 * Replays the habits of the cores in docs/cores.md. A loop runs 100 turns after its first, and is
 * interrupted in every second one. Each place in the loop has its run.
 */
#include <inttypes.h>

#include "tests/rtl/block/bench.h"

enum {
    TURNS = 100,
    HEAD = 0x400,
    VECTOR = 0x100,

    NOP = 0x00000013,
    BEQ = 0x00000463,  /* to .+8 */
    BNE = 0x00001063,  /* the adapters read no offset */
    J = 0x0080006f,    /* to .+8 */
    CALL = 0x100000ef, /* to .+256 */
    ICALL = 0x000780e7,
    IJUMP = 0x00078067,
    RET = 0x00008067,
    ECALL = 0x00000073,
    MRET = 0x30200073,
    RETIRQ = 0x0400000b,
};

/* An instruction as it runs. It leads to the next one in its list. */
typedef struct insn {
    uint32_t pc, bits;
    unsigned itype; /* in 4 bits */
} insn;

typedef struct code {
    const insn *insns;
    size_t count;
} code;

// clang-format off
#define HANDLER {VECTOR, J, 11}, {0x108, NOP, 0}, {0x10c, BEQ, 5}, {0x114, MRET, 3}
static const insn handler[] = {HANDLER};

static const insn every_kind_insns[] = {
    {HEAD,  NOP,   0},
    {0x404, BEQ,   4},
    {0x408, BEQ,   5},
    {0x410, J,     11},
    {0x418, CALL,  9},  {0x518, NOP, 0}, {0x51c, RET, 13},
    {0x41c, ICALL, 8},  {0x200, RET, 13},
    {0x420, IJUMP, 10},
    {0x440, ECALL, 1},  HANDLER,
    {0x444, NOP,   0},
    {0x448, BNE,   5},
};
static const insn plain_insns[] = {
    {HEAD, NOP, 0}, {0x404, BEQ, 4}, {0x408, J, 11}, {0x410, NOP, 0}, {0x414, BNE, 5},
};
static const insn calling_insns[] = {
    {HEAD, CALL, 9}, {0x500, BEQ, 4}, {0x504, RET, 13}, {0x404, BNE, 5},
};
// clang-format on

static const code every_kind = {every_kind_insns, HL_LENGTH(every_kind_insns)};
static const code plain = {plain_insns, HL_LENGTH(plain_insns)};
static const code calling = {calling_insns, HL_LENGTH(calling_insns)};

typedef struct habits {
    bench_block block;
    bool no_targets;       /* pc_wdata is 0 */
    bool no_intr;          /* rvfi_intr is low */
    bool no_intr_on_ecall; /* it is low after an exception */
    bool mret_falls;       /* pc_wdata of mret is the address after it */
    bool hides_ecall;      /* an instruction that traps is not reported */
    bool retires_ecall;    /* it is reported as if it did not trap */
    bool uses_retirq;      /* in place of mret */
    bool narrow_itype;     /* itype has 3 bits */
} habits;

typedef struct core {
    habits habits;
    bench b;
    bool entering; /* the next instruction has rvfi_intr */
} core;

static void report_rvfi(core *c, insn in, uint32_t next)
{
    const habits *h = &c->habits;
    bench_pins *pins = &c->b.pins;
    bool is_ecall = in.bits == ECALL;
    pins->valid = !(is_ecall && h->hides_ecall);
    pins->insn = in.bits == MRET && h->uses_retirq ? RETIRQ : in.bits;
    pins->trap = is_ecall && !h->retires_ecall;
    pins->intr = c->entering && !h->no_intr;
    pins->pc = in.pc;
    pins->next = h->no_targets                                    ? 0
                 : is_ecall || (in.bits == MRET && h->mret_falls) ? in.pc + 4
                                                                  : next;
    bench_run(&c->b, 1);
    c->entering = is_ecall && !h->no_intr_on_ecall;
    if (is_ecall)
        bench_run(&c->b, 1);
}

static void report_etrace(core *c, insn in)
{
    bench_pins *pins = &c->b.pins;
    bool is_jal = in.bits == J || in.bits == CALL;
    pins->kind = !c->habits.narrow_itype || in.itype < 8 ? in.itype : is_jal ? 0 : 6;
    pins->retire = in.bits != ECALL;
    pins->pc = in.pc;
    pins->wide = 1;
    bench_run(&c->b, 1);
}

static void report(core *c, insn in, uint32_t next)
{
    if (c->habits.block == ETRACE_WISHBONE)
        report_etrace(c, in);
    else
        report_rvfi(c, in, next);
}

static void interrupt(core *c, uint32_t resume)
{
    if (c->habits.block == ETRACE_WISHBONE)
        c->b.pins.kind = 2;
    bench_run(&c->b, 1);
    c->entering = true;
    for (size_t i = 0; i < HL_LENGTH(handler); i++)
        report(c, handler[i], i + 1 < HL_LENGTH(handler) ? handler[i + 1].pc : resume);
}

/*
 * How often the loop's path is counted, if interrupts follow its instruction `struck`, `burst` of
 * them in a row. There must be no other path, and the detector must form as many.
 */
static uint64_t turns_counted(habits h, code loop, size_t struck, unsigned burst)
{
    core c = {.habits = h};
    bench_open(&c.b, h.block, 1);
    hl_block_start(&c.b.driver);
    for (unsigned turn = 0; turn <= TURNS; turn++) {
        for (size_t i = 0; i < loop.count; i++) {
            uint32_t next = loop.insns[(i + 1) % loop.count].pc;
            report(&c, loop.insns[i], next);
            for (unsigned n = 0; turn % 2 && i == struck && n < burst; n++)
                interrupt(&c, next);
        }
    }
    report(&c, (insn){HEAD, NOP, 0}, HEAD + 4);
    bench_run(&c.b, 8);
    hl_block_stop(&c.b.driver);

    /* A trap leads to its handler, or past the jump with which that starts. */
    for (const trace_line *line = c.b.seen.items; line < c.b.seen.items + c.b.seen.count; line++)
        if (line->branch.kind == HL_TRAP && !line->after_gap)
            assert_in_range(line->branch.next, VECTOR, handler[1].pc);

    size_t count;
    hl_profile *profile = profile_of_trace(trace_of_lines(&c.b.seen), NULL);
    const hl_path *paths = hl_profile_paths(profile, &count);
    if (count > 1 || (count && paths->head != HEAD))
        fail_msg("interrupts after %#x make a false path", loop.insns[struck].pc);
    uint64_t turns = count ? paths->count : 0;
    assert_int_equal(hl_block_read(&c.b.driver, HL_BLOCK_PATHS), turns);
    hl_profile_free(profile);
    bench_close(&c.b);
    return turns;
}

/*
 * `hidden` has a bit for each itype whose target an interrupt hides. Such a turn is lost; and with
 * a back edge, so is the head of the next.
 */
static void assert_turns(habits h, code loop, unsigned hidden)
{
    for (size_t i = 0; i < loop.count; i++) {
        insn in = loop.insns[i];
        if (in.bits == ECALL) /* it enters the handler with interrupts off */
            continue;
        uint64_t expected = !(hidden >> in.itype & 1) ? TURNS : i + 1 < loop.count ? TURNS / 2 : 0;
        uint64_t found = turns_counted(h, loop, i, 1);
        if (found != expected)
            fail_msg("with interrupts after %#x, %" PRIu64 " turns count, not %" PRIu64, in.pc,
                     found, expected);
    }
}

static void a_core_that_follows_rvfi_loses_nothing(void **state)
{
    assert_turns((habits){RVFI_AXI}, every_kind, 0);
}

static void ibex_loses_nothing_by_the_false_target_of_mret(void **state)
{
    const habits ibex = {RVFI_AXI, .mret_falls = true, .no_intr_on_ecall = true};
    assert_turns(ibex, every_kind, 0);
    for (unsigned burst = 2; burst < 5; burst++)
        assert_int_equal(turns_counted(ibex, plain, 0, burst), TURNS);
}

static void vexriscv_loses_nothing_by_telling_of_no_trap(void **state)
{
    assert_turns((habits){RVFI_AXI, .no_intr = true, .hides_ecall = true}, every_kind, 0);
}

static void picorv32_loses_nothing_by_its_own_interrupts(void **state)
{
    /* This block filters and weighs its paths, but forms the same ones. */
    assert_turns((habits){RVFI64_WISHBONE, .retires_ecall = true, .uses_retirq = true}, every_kind,
                 0);
}

static void without_targets_only_an_interrupt_straight_after_a_branch_loses_a_turn(void **state)
{
    const habits cva6 = {RVFI_AXI, .no_targets = true};
    const habits biriscv = {RVFI_AXI, .no_targets = true, .hides_ecall = true};
    assert_turns(cva6, every_kind, ~1U);
    assert_turns(biriscv, plain, ~1U);
}

static void etrace_loses_a_turn_only_where_an_interrupt_hides_a_target_that_matters(void **state)
{
    assert_turns((habits){ETRACE_WISHBONE}, every_kind,
                 1 << 3 | 1 << 5 | 1 << 10 | 1 << 11 | 1 << 13);
}

static void a_3_bit_itype_keeps_loops_without_calls_and_makes_up_no_path(void **state)
{
    const habits cva6 = {ETRACE_WISHBONE, .narrow_itype = true};
    assert_int_equal(turns_counted(cva6, plain, 0, 0), TURNS);
    for (size_t i = 0; i < plain.count; i++)
        assert_in_range(turns_counted(cva6, plain, i, 1), i + 1 < plain.count ? TURNS / 2 : 0,
                        TURNS);
    for (size_t i = 0; i < calling.count; i++)
        assert_int_equal(turns_counted(cva6, calling, i, 1), 0);
    for (size_t i = 0; i < every_kind.count; i++)
        assert_int_equal(turns_counted(cva6, every_kind, i, 1), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_core_that_follows_rvfi_loses_nothing),
        cmocka_unit_test(ibex_loses_nothing_by_the_false_target_of_mret),
        cmocka_unit_test(vexriscv_loses_nothing_by_telling_of_no_trap),
        cmocka_unit_test(picorv32_loses_nothing_by_its_own_interrupts),
        cmocka_unit_test(without_targets_only_an_interrupt_straight_after_a_branch_loses_a_turn),
        cmocka_unit_test(etrace_loses_a_turn_only_where_an_interrupt_hides_a_target_that_matters),
        cmocka_unit_test(a_3_bit_itype_keeps_loops_without_calls_and_makes_up_no_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
