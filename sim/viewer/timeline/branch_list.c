/*
 * The profile reports a path only at its latch. So each branch is linked to the one before it in
 * its stack frame, and when the latch comes, all branches on that chain are given the path. In
 *
 *     taken, call, (taken, ret), latch
 *
 * the chain is latch -> call -> taken. The callee's two branches are on a chain of their own.
 */
#include "sim/viewer/timeline/branch_list.h"

#include <stdlib.h>
#include <string.h>

#include "models/frames/call_stack.h"
#include "sim/viewer/timeline/replay.h"
#include "traces/format/per_thread.h"

typedef struct thread {
    size_t chain;
    hl_call_stack stack; /* a suspended frame's state is its chain */
} thread;

typedef struct lister {
    hl_branch_list *listed;
    uint64_t from, to;
    HL_ARRAY(size_t) links; /* by listed branch: the chain that it was added to */
    HL_PER_THREAD(thread) threads;
} lister;

static bool add_branch(lister *l, thread *t, hl_timed_branch branch)
{
    if (branch.time <= l->from || branch.time - branch.branch.insns >= l->to)
        return true;
    if (!hl_array_push(&l->listed->branches, branch) || !hl_array_push(&l->links, t->chain))
        return false;
    t->chain = l->links.count;
    return true;
}

static bool follow_frames(thread *t, const hl_branch *branch)
{
    hl_call_stack *stack = &t->stack;
    hl_suspension by = hl_suspension_of(branch->kind);
    size_t left = t->chain;
    t->chain = 0;
    if (!hl_kind_returns(branch->kind)) {
        if (!hl_array_reserve(&stack->states, sizeof left))
            return false;
        memcpy(stack->states.items + stack->states.count, &left, sizeof left);
        stack->states.count += sizeof left;
        return hl_call_stack_suspend(stack, branch->pc, by);
    }
    if (hl_call_stack_resume(stack, hl_resumption_at(branch->next, by))) {
        stack->states.count -= sizeof t->chain;
        memcpy(&t->chain, stack->states.items + stack->states.count, sizeof t->chain);
    }
    return !stack->out_of_memory;
}

static void end_path(lister *l, thread *t, uint32_t path)
{
    for (; t->chain; t->chain = l->links.items[t->chain - 1])
        l->listed->branches.items[t->chain - 1].path = path;
}

static bool list_chunk(lister *l, thread *t, const hl_replay_chunk *chunk)
{
    const hl_batch *batch = chunk->batch;
    hl_timed_branch at = {.time = chunk->from,
                          .seen_at = batch->start.branches,
                          .thread = batch->thread,
                          .path = HL_NO_PATH};
    size_t ended = 0;
    for (size_t i = 0; i < batch->length; i++) {
        const hl_run *run = &batch->runs[batch->order[i]];
        for (uint32_t j = 0; j < run->count; j++) {
            at.branch = run->branches[j];
            at.time += at.branch.insns;
            if (!add_branch(l, t, at))
                return false;
        }
        if (hl_branch_is_back_edge(&at.branch)) {
            bool counted =
                ended < chunk->execution_count && chunk->executions[ended].ended_at == at.time;
            end_path(l, t, counted ? chunk->executions[ended++].path : HL_NO_PATH);
        } else if (!hl_kind_stays_in_frame(at.branch.kind) && !follow_frames(t, &at.branch)) {
            return false;
        }
    }
    return true;
}

static hl_status take(void *context, const hl_replay_chunk *chunk, hl_error *err)
{
    lister *l = context;
    if (chunk->to <= l->from)
        return HL_OK;
    thread *t = hl_per_thread_get(&l->threads, chunk->batch->thread);
    return t && list_chunk(l, t, chunk) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_branch_list_read(hl_branch_list *listed, const char *trace, uint64_t from, uint64_t to,
                              hl_error *err)
{
    *listed = (hl_branch_list){0};
    HL_TRY(hl_profile_create(&listed->profile, err));
    lister l = {.listed = listed, .from = from, .to = to};
    hl_replay replay = {.profile = listed->profile, .take = take, .context = &l};
    hl_status status = hl_replay_range(&replay, trace, from, to, err);
    for (size_t i = 0; i < l.threads.count; i++)
        hl_call_stack_free(&l.threads.items[i].stack);
    hl_per_thread_free(&l.threads);
    free(l.links.items);
    return status;
}

void hl_branch_list_free(hl_branch_list *listed)
{
    hl_profile_free(listed->profile);
    free(listed->branches.items);
    *listed = (hl_branch_list){0};
}
