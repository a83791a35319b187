/* The traps that have not returned form a stack, linked through the `outer` of their entries. */
#include "traces/import/pending.h"

#include <stdlib.h>

enum {
    MAX_HELD = 1 << 14,
    MAX_SKIPPED = 4 /* bytes: a handler may step over the instruction that trapped */
};

static hl_status hold(hl_pending *pending, hl_pending_branch entry, hl_error *err)
{
    if (entry.branch.kind == HL_TRAP) {
        entry.outer = pending->open;
        pending->open = (uint32_t)pending->held.count;
    }
    return hl_array_push(&pending->held, entry) ? HL_OK : hl_fail_memory(err);
}

static uint32_t close_trap(hl_pending *pending)
{
    uint32_t trap = pending->open;
    if (trap)
        pending->open = pending->held.items[trap].outer;
    return trap;
}

static void resolve(hl_pending_branch *before, hl_pending_branch *trap, uint64_t resumed)
{
    hl_branch *branch = &before->branch;
    uint64_t past_target = resumed - before->target;
    if (branch->kind != HL_NOT_TAKEN) {
        branch->next = resumed;
    } else if (past_target <= MAX_SKIPPED && past_target < resumed - branch->next) {
        branch->kind = HL_TAKEN;
        branch->next = before->target;
    }
    trap->branch.pc = branch->next;
    trap->unresolved = false;
}

static hl_status flush_if_due(hl_pending *pending, hl_error *err)
{
    return pending->open && pending->held.count < MAX_HELD ? HL_OK : hl_pending_flush(pending, err);
}

hl_status hl_pending_add(hl_pending *pending, hl_branch branch, hl_error *err)
{
    if (!pending->open)
        return hl_import_job_add(pending->job, pending->thread, branch, err);
    HL_TRY(hold(pending, (hl_pending_branch){.branch = branch}, err));
    hl_pending_branch *held = pending->held.items;
    if (branch.kind == HL_TRAP_RET)
        for (uint32_t at = close_trap(pending); at && held[at].unresolved; at = held[at].chained)
            resolve(&held[at - 1], &held[at], branch.next);
    return flush_if_due(pending, err);
}

hl_status hl_pending_add_unresolved(hl_pending *pending, hl_branch branch, uint64_t target,
                                    uint64_t handler, hl_error *err)
{
    hl_pending_branch trap = {
        .branch = {branch.next, handler, 0, HL_TRAP},
        .chained = branch.kind == HL_TRAP_RET ? close_trap(pending) : 0,
        .unresolved = true,
    };
    HL_TRY(hold(pending, (hl_pending_branch){.branch = branch, .target = target}, err));
    HL_TRY(hold(pending, trap, err));
    return flush_if_due(pending, err);
}

hl_status hl_pending_flush(hl_pending *pending, hl_error *err)
{
    const hl_pending_branch *held = pending->held.items;
    for (size_t i = 0; i < pending->held.count; i++)
        if (!held[i].unresolved || held[i - 1].branch.kind == HL_NOT_TAKEN)
            HL_TRY(hl_import_job_add(pending->job, pending->thread, held[i].branch, err));
    pending->held.count = 0;
    pending->open = 0;
    return HL_OK;
}

void hl_pending_free(hl_pending *pending)
{
    free(pending->held.items);
}
