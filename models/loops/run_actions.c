/* A branch's actions are worked out once for the whole trace, and a run's once per dictionary. */
#include "models/loops/run_actions.h"

#include <stdlib.h>

typedef struct hl_branch_actions {
    hl_effect effect;
    uint32_t last_loop;
} branch_actions;

static bool learn_branches(hl_run_actions *actions)
{
    hl_actions *made = &actions->of_branches;
    const hl_branch_set *set = made->model.branches;
    const hl_graph *graph = made->model.graph;
    for (uint32_t i = (uint32_t)actions->branches.count; i < set->branches.count; i++) {
        hl_effect effect = {.first = (uint32_t)made->list.count, .loop = HL_NONE, .block = HL_NONE};
        uint32_t last_loop = hl_actions_add_branch(made, i);
        effect.increment = made->increment;
        effect.count = (uint32_t)made->list.count - effect.first;
        if (set->branches.items[i].branch.kind != HL_TRAP) {
            effect.block = graph->of_branches.items[i].from;
            effect.loop = graph->blocks.items[effect.block].loop;
        }
        if (made->out_of_memory ||
            !hl_array_push(&actions->branches, (branch_actions){effect, last_loop}))
            return false;
    }
    return true;
}

bool hl_run_actions_follow(hl_run_actions *actions, const hl_batch *batch)
{
    if (hl_dictionary_version_follow(&actions->version, batch))
        actions->runs.count = actions->list.count = 0;
    while (actions->runs.count < batch->run_count)
        if (!hl_array_push(&actions->runs, (hl_effect){.loop = HL_NONE}))
            return false;
    return learn_branches(actions);
}

static bool add_action(hl_run_actions *actions, hl_effect *run, hl_action action)
{
    action.increment += run->increment;
    action.offset += run->insns;
    run->increment = 0;
    run->count++;
    return hl_array_push(&actions->list, action);
}

/* Where generated code was rewritten, a branch may not be the one that the last led to. */
static bool add_branch(hl_run_actions *actions, hl_effect *run, uint32_t loop,
                       const hl_effect *branch, uint32_t insns)
{
    if (branch->loop != loop && branch->block != HL_NONE &&
        !add_action(actions, run, (hl_action){.kind = HL_TURN_UP, .block = branch->block}))
        return false;
    run->insns += insns;
    for (uint32_t i = 0; i < branch->count; i++)
        if (!add_action(actions, run, actions->of_branches.list.items[branch->first + i]))
            return false;
    run->increment += branch->increment;
    return true;
}

hl_status hl_run_actions_learn(hl_run_actions *actions, const hl_batch *batch, uint32_t number,
                               hl_error *err)
{
    const hl_run *run = &batch->runs[number];
    uint32_t branches[HL_MAX_RUN];
    if (!hl_branch_set_find(actions->of_branches.model.branches, &actions->version, batch, run,
                            branches))
        return hl_fail(err, "the trace has changed while it was being read");
    const hl_effect *first = &actions->branches.items[branches[0]].effect;
    hl_effect effect = {
        .first = (uint32_t)actions->list.count, .loop = first->loop, .block = first->block};
    for (uint32_t i = 0, loop = effect.loop; i < run->count; i++) {
        const branch_actions *branch = &actions->branches.items[branches[i]];
        if (!add_branch(actions, &effect, loop, &branch->effect, run->branches[i].insns))
            return hl_fail_memory(err);
        loop = branch->last_loop;
    }
    actions->runs.items[number] = effect;
    return HL_OK;
}

void hl_run_actions_free(hl_run_actions *actions)
{
    free(actions->of_branches.list.items);
    free(actions->branches.items);
    free(actions->list.items);
    free(actions->runs.items);
}
