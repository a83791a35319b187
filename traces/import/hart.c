/* An ecall or ebreak does not retire, unless the next instruction follows it: a system call. */
#include "traces/import/hart.h"

#include <inttypes.h>

enum {
    /* Real traps return. If more than these in a row do not, the code is not what ran. */
    MAX_UNRETURNED_TRAPS = 8
};

hl_hart hl_hart_new(hl_import_job *job, uint64_t id)
{
    return (hl_hart){.pending = {.job = job, .thread = (uint32_t)id + 1}};
}

hl_status hl_hart_check_id(uint64_t id, hl_error *err)
{
    if (id >= HL_MAX_HARTS)
        return hl_fail(err, "hart %" PRIu64 " is beyond the limit of %d", id, HL_MAX_HARTS - 1);
    return HL_OK;
}

static hl_status take_insns(hl_hart *hart, hl_branch *branch, hl_error *err)
{
    HL_TRY(hl_import_job_check_insns(hart->insns, err));
    branch->insns = (uint32_t)hart->insns;
    hart->insns = 0;
    if (branch->kind == HL_TRAP_RET)
        hart->unreturned_traps = hart->custom_leaps = 0;
    return HL_OK;
}

static hl_status add(hl_hart *hart, uint64_t pc, hl_kind kind, uint64_t next, hl_error *err)
{
    hl_branch branch = {pc, next, 0, kind};
    HL_TRY(take_insns(hart, &branch, err));
    return hl_pending_add(&hart->pending, branch, err);
}

static bool is_handler(const hl_hart *hart, uint64_t address)
{
    for (size_t i = 0; i < hart->handler_count && i < HL_KNOWN_HANDLERS; i++)
        if (hart->handlers[i] == address)
            return true;
    return false;
}

void hl_hart_expect_handler(hl_hart *hart, uint64_t handler)
{
    if (!is_handler(hart, handler))
        hart->handlers[hart->handler_count++ % HL_KNOWN_HANDLERS] = handler;
}

static hl_status infer_trap(hl_hart *hart, uint64_t handler, hl_error *err)
{
    hl_hart_expect_handler(hart, handler);
    hl_import_result *result = &hart->pending.job->result;
    result->inferred_traps++;
    if (hl_riscv_is_custom(hart->last.bits)) {
        hart->custom_leaps++;
        result->custom_leaps++;
        result->custom_pc = hart->last.pc;
        result->custom_bits = hart->last.bits;
    }
    if (++hart->unreturned_traps <= MAX_UNRETURNED_TRAPS)
        return HL_OK;
    if (hart->custom_leaps >= MAX_UNRETURNED_TRAPS / 2)
        return hl_fail(err,
                       "the custom instruction 0x%08x at 0x%" PRIx64 " jumps, and hotloop cannot "
                       "decode it; if it returns from a trap, add --trap-return 0x%08x",
                       result->custom_bits, result->custom_pc, result->custom_bits);
    return hl_fail(err,
                   "the code at 0x%" PRIx64 " cannot lead to 0x%" PRIx64 ", and that happens too "
                   "often to be traps; is the log whole, and does --elf name the build that ran?",
                   hart->last.pc, handler);
}

/* The hart was due at `expected`, and turned up at `next`. */
static hl_status arrive(hl_hart *hart, uint64_t expected, uint64_t next, hl_error *err)
{
    if (next == expected)
        return HL_OK;
    HL_TRY(infer_trap(hart, next, err));
    return add(hart, expected, HL_TRAP, next, err);
}

static hl_status add_unresolved(hl_hart *hart, hl_branch branch, uint64_t handler, hl_error *err)
{
    HL_TRY(take_insns(hart, &branch, err));
    HL_TRY(infer_trap(hart, handler, err));
    return hl_pending_add_unresolved(&hart->pending, branch, hart->last.target, handler, err);
}

static hl_status retire_conditional(hl_hart *hart, uint64_t next, hl_error *err)
{
    const hl_insn *insn = &hart->last;
    if (next == insn->after || next == insn->target)
        return add(hart, insn->pc, next == insn->after ? HL_NOT_TAKEN : HL_TAKEN, next, err);
    return add_unresolved(hart, (hl_branch){insn->pc, insn->after, 0, HL_NOT_TAKEN}, next, err);
}

/* Another core may use the same encoding for something else, but it would then go straight on. */
static bool is_custom_trap_return(const hl_hart *hart, uint64_t next)
{
    uint32_t named = hart->pending.job->request->trap_return;
    return named ? hart->last.bits == named
                 : hart->last.bits == HL_RISCV_RETIRQ && next != hart->last.after;
}

static hl_status retire(hl_hart *hart, uint64_t next, hl_error *err)
{
    if (is_custom_trap_return(hart, next)) {
        hart->last.transfers = true;
        hart->last.kind = HL_TRAP_RET;
    }
    const hl_insn *insn = &hart->last;
    hl_kind kind = insn->kind;
    if (insn->transfers && kind == HL_TRAP && next != insn->after) {
        hl_hart_expect_handler(hart, next);
        return add(hart, insn->pc, HL_TRAP, next, err);
    }
    hart->insns++;
    if (!insn->transfers || kind == HL_TRAP)
        return arrive(hart, insn->after, next, err);
    if (kind == HL_TAKEN)
        return retire_conditional(hart, next, err);
    if (hl_insn_has_target(insn)) {
        kind = insn->target == insn->after ? hl_kind_falling_through(kind) : kind;
        HL_TRY(add(hart, insn->pc, kind, insn->target, err));
        return arrive(hart, insn->target, next, err);
    }
    if (is_handler(hart, next))
        return add_unresolved(hart, (hl_branch){insn->pc, next, 0, kind}, next, err);
    return add(hart, insn->pc, kind, next, err);
}

static hl_status move_on(hl_hart *hart, uint64_t next, hl_error *err)
{
    switch (hart->state) {
    case HL_HART_EXECUTED:
        return retire(hart, next, err);
    case HL_HART_REACHED:
        return arrive(hart, hart->last.pc, next, err);
    case HL_HART_TRAPPED:
        return add(hart, hart->last.pc, HL_TRAP, next, err);
    case HL_HART_OUTSIDE:
        HL_TRY(hl_pending_flush(&hart->pending, err));
        return hl_import_job_add_gap(hart->pending.job, err);
    default:
        return HL_OK;
    }
}

static bool is_in_known_code(const hl_hart *hart)
{
    return hart->state != HL_HART_NEW && hart->state != HL_HART_OUTSIDE;
}

hl_status hl_hart_execute(hl_hart *hart, const hl_insn *insn, hl_error *err)
{
    HL_TRY(move_on(hart, insn->pc, err));
    hart->last = *insn;
    hart->state = HL_HART_EXECUTED;
    return HL_OK;
}

hl_status hl_hart_reach(hl_hart *hart, uint64_t pc, hl_error *err)
{
    if (!is_in_known_code(hart))
        return HL_OK;
    HL_TRY(move_on(hart, pc, err));
    hart->last = (hl_insn){.pc = pc};
    hart->state = HL_HART_REACHED;
    return HL_OK;
}

hl_status hl_hart_trap(hl_hart *hart, uint64_t pc, bool is_exception, hl_error *err)
{
    if (!is_exception || hart->state != HL_HART_EXECUTED || hart->last.pc != pc)
        HL_TRY(hl_hart_reach(hart, pc, err));
    if (is_in_known_code(hart))
        hart->state = HL_HART_TRAPPED;
    return HL_OK;
}

hl_status hl_hart_leave(hl_hart *hart, uint64_t pc, hl_error *err)
{
    hl_import_result *result = &hart->pending.job->result;
    if (!result->outside++)
        result->first_outside = pc;
    HL_TRY(hl_hart_reach(hart, pc, err));
    if (is_in_known_code(hart))
        hart->state = HL_HART_OUTSIDE;
    return HL_OK;
}

/* The last instruction becomes a branch only if its encoding says where it leads. */
hl_status hl_hart_finish(hl_hart *hart, hl_error *err)
{
    hl_pending *pending = &hart->pending;
    if (hart->state == HL_HART_NEW)
        return HL_OK;
    if (hart->state == HL_HART_EXECUTED) {
        if (hl_insn_has_target(&hart->last) && hart->last.kind != HL_TAKEN)
            HL_TRY(retire(hart, hart->last.target, err));
        else
            hart->insns++;
    }
    HL_TRY(hl_pending_flush(pending, err));
    return hl_import_job_end_thread(pending->job, pending->thread, hart->insns, err);
}

void hl_hart_free(hl_hart *hart)
{
    hl_pending_free(&hart->pending);
}
