/* Reports instructions as a processor would, choosing at random where a specification allows. */
#include "tests/rtl/block/bench.h"

enum {
    ITYPE_EXCEPTION = 1,
    ITYPE_INTERRUPT = 2,
    MAX_HALVES = 15,
};

static bool flip(bench *b)
{
    return random_below(&b->seed, 2);
}

/* A core may name the handler in pc_wdata of the instruction that traps, and then need no intr. */
static void retire_rvfi(bench *b, const bench_step *step)
{
    bench_pins *pins = &b->pins;
    bool names_handler = step->traps && flip(b);
    pins->valid = 1;
    pins->insn = step->insn.bits;
    pins->trap = step->traps;
    pins->intr = b->entering;
    pins->pc = step->insn.pc;
    pins->next = step->traps && !names_handler ? step->insn.after : step->next;
    b->entering = step->interrupted || (step->traps && (!names_handler || flip(b)));
    bench_run(b, 1);
}

static unsigned itype_of(bench *b, const bench_step *step)
{
    static const unsigned ijumps[] = {10, 12, 14};
    static const unsigned others[HL_KIND_COUNT] = {
        [HL_CALL] = 9, [HL_ICALL] = 8, [HL_RET] = 13, [HL_TRAP_RET] = 3};
    const hl_insn *insn = &step->insn;
    if (!insn->transfers)
        return 0;
    if (insn->kind == HL_TAKEN)
        return step->next != insn->after || (insn->target == insn->after && flip(b)) ? 5 : 4;
    if (insn->kind == HL_JUMP)
        return flip(b) ? 11 : 15;
    return insn->kind == HL_IJUMP ? ijumps[random_below(&b->seed, 3)] : others[insn->kind];
}

/* With no instructions, the block's address is left as noise unless this is an exception. */
static void report_block(bench *b, unsigned itype, const hl_insn *last)
{
    b->pins.kind = itype;
    if (b->block_halves) {
        b->pins.retire = b->pins.which == ETRACE_BLOCKS_AXI ? b->block_halves : 1;
        b->pins.pc = b->block_pc;
        b->pins.wide = hl_riscv_size(last->bits) == 4;
    } else if (itype == ITYPE_EXCEPTION) {
        b->pins.pc = last->pc;
    }
    b->block_halves = 0;
    bench_run(b, 1);
}

/* A trap may end the block before it, unless a branch already does; or have one of its own. */
static void report_trap(bench *b, unsigned itype, const hl_insn *insn)
{
    if (b->block_halves && flip(b))
        report_block(b, 0, &b->block_last);
    report_block(b, itype, b->block_halves ? &b->block_last : insn);
}

static void retire_etrace(bench *b, const bench_step *step)
{
    if (step->traps) {
        report_trap(b, ITYPE_EXCEPTION, &step->insn);
        return;
    }
    if (!b->block_halves)
        b->block_pc = step->insn.pc;
    b->block_halves += hl_riscv_size(step->insn.bits) / 2;
    b->block_last = step->insn;
    unsigned itype = itype_of(b, step);
    bool is_full = b->pins.which != ETRACE_BLOCKS_AXI || b->block_halves + 2 > MAX_HALVES;
    if (itype || (!step->interrupted && (is_full || !random_below(&b->seed, 8))))
        report_block(b, itype, &step->insn);
    if (step->interrupted)
        report_trap(b, ITYPE_INTERRUPT, &step->insn);
}

void bench_retire(bench *b, const bench_step *step)
{
    if (b->pins.which == RVFI_AXI || b->pins.which == RVFI64_WISHBONE)
        retire_rvfi(b, step);
    else
        retire_etrace(b, step);
}
