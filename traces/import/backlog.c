/* The open traps form a stack that is threaded through the held branches. */
#include "traces/import/backlog.h"

#include <stdlib.h>

enum {
    MAX_HELD = 1 << 14,
    MAX_SKIPPED = 4 /* bytes: a handler may step over the instruction that trapped */
};

static hl_status hold(hl_backlog *backlog, hl_held_branch entry, hl_error *err)
{
    if (entry.branch.kind == HL_TRAP) {
        entry.outer = backlog->open;
        backlog->open = (uint32_t)backlog->held.count;
    }
    return hl_array_push(&backlog->held, entry) ? HL_OK : hl_fail_memory(err);
}

static uint32_t close_trap(hl_backlog *backlog)
{
    uint32_t trap = backlog->open;
    if (trap)
        backlog->open = backlog->held.items[trap].outer;
    return trap;
}

static void settle(hl_held_branch *before, hl_held_branch *trap, uint64_t resumed)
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
    trap->in_doubt = false;
}

static hl_status flush_if_due(hl_backlog *backlog, hl_error *err)
{
    return backlog->open && backlog->held.count < MAX_HELD ? HL_OK : hl_backlog_flush(backlog, err);
}

hl_status hl_backlog_add(hl_backlog *backlog, hl_branch branch, hl_error *err)
{
    if (!backlog->open)
        return hl_conversion_add(backlog->conversion, backlog->thread, branch, err);
    HL_TRY(hold(backlog, (hl_held_branch){.branch = branch}, err));
    hl_held_branch *held = backlog->held.items;
    if (branch.kind == HL_TRAP_RET)
        for (uint32_t at = close_trap(backlog); at && held[at].in_doubt; at = held[at].chained)
            settle(&held[at - 1], &held[at], branch.next);
    return flush_if_due(backlog, err);
}

hl_status hl_backlog_add_in_doubt(hl_backlog *backlog, hl_branch branch, uint64_t target,
                                  uint64_t handler, hl_error *err)
{
    hl_held_branch trap = {
        .branch = {branch.next, handler, 0, HL_TRAP},
        .chained = branch.kind == HL_TRAP_RET ? close_trap(backlog) : 0,
        .in_doubt = true,
    };
    HL_TRY(hold(backlog, (hl_held_branch){.branch = branch, .target = target}, err));
    HL_TRY(hold(backlog, trap, err));
    return flush_if_due(backlog, err);
}

hl_status hl_backlog_flush(hl_backlog *backlog, hl_error *err)
{
    const hl_held_branch *held = backlog->held.items;
    for (size_t i = 0; i < backlog->held.count; i++)
        if (!held[i].in_doubt || held[i - 1].branch.kind == HL_NOT_TAKEN)
            HL_TRY(hl_conversion_add(backlog->conversion, backlog->thread, held[i].branch, err));
    backlog->held.count = 0;
    backlog->open = 0;
    return HL_OK;
}

void hl_backlog_free(hl_backlog *backlog)
{
    free(backlog->held.items);
}
