/* Follows the call frames, with no state in them. */
#include "models/loops/landings.h"

#include <stdlib.h>

typedef struct hl_frame_run {
    bool is_prepared, has_escape;
    uint32_t last; /* branch */
} frame_run;

typedef struct hl_landing_thread {
    hl_call_stack stack;
    bool has_landed; /* by its latest branch */
    hl_triple landing;
} thread;

static bool count_landing(hl_landings *landings, thread *t, uint32_t following)
{
    uint32_t number;
    t->has_landed = false;
    t->landing.c = following;
    if (!hl_numbering_get(&landings->found, t->landing, &number) ||
        !hl_array_extend(&landings->counts, (size_t)number + 1))
        return false;
    landings->counts.items[number]++;
    return true;
}

static bool take_branch(hl_landings *landings, thread *t, uint32_t number)
{
    if (t->has_landed && !count_landing(landings, t, number))
        return false;
    hl_call_stack *stack = &t->stack;
    const hl_executed_branch *taken = &landings->set->branches.items[number];
    hl_kind kind = taken->branch.kind;
    t->has_landed =
        landings->functions->roles.items[number].escapes &&
        hl_call_stack_resume(stack, hl_function_map_landing(landings->functions, taken->to));
    if (t->has_landed)
        t->landing = (hl_triple){hl_call_stack_resumed_pc(stack), number, 0};
    else if (hl_kind_returns(kind))
        hl_call_stack_resume(stack, hl_resumption_at(taken->to, hl_suspension_of(kind)));
    else if (!hl_kind_stays_in_frame(kind))
        return hl_call_stack_suspend(stack, taken->from, hl_suspension_of(kind));
    return true;
}

/* Takes it branch by branch. One that the first pass did not have is left for the last to refuse.
 */
static bool take_run(hl_landings *landings, thread *t, const hl_batch *batch, uint32_t number)
{
    const hl_run *run = &batch->runs[number];
    frame_run *prepared = &landings->runs.items[number];
    uint32_t branches[HL_MAX_RUN];
    if (!hl_branch_set_find(landings->set, &landings->version, batch, run, branches))
        return true;
    for (uint32_t i = 0; i < run->count; i++) {
        *prepared = (frame_run){
            true, prepared->has_escape || landings->functions->roles.items[branches[i]].escapes,
            branches[i]};
        if (!take_branch(landings, t, branches[i]))
            return false;
    }
    return true;
}

static thread *thread_of(hl_landings *landings, const hl_batch *batch)
{
    for (size_t i = 0; batch->after_gap && i < landings->threads.count; i++) {
        hl_call_stack_clear(&landings->threads.items[i].stack);
        landings->threads.items[i].has_landed = false;
    }
    return hl_per_thread_get(&landings->threads, batch->thread);
}

bool hl_landings_add(hl_landings *landings, const hl_batch *batch)
{
    if (hl_dictionary_version_follow(&landings->version, batch))
        landings->runs.count = 0;
    thread *t = thread_of(landings, batch);
    bool fits = t && hl_array_extend(&landings->runs, batch->run_count);
    for (size_t i = 0; fits && i < batch->length; i++) {
        const frame_run *run = &landings->runs.items[batch->order[i]];
        fits = run->is_prepared && !run->has_escape && !t->has_landed
                   ? take_branch(landings, t, run->last)
                   : take_run(landings, t, batch, batch->order[i]);
    }
    return fits && !t->stack.out_of_memory;
}

void hl_landings_finish(hl_landings *landings)
{
    hl_function_map *functions = landings->functions;
    for (size_t i = 0; i < functions->roles.count; i++)
        functions->roles.items[i].escapes = false;
    for (size_t i = 0; i < landings->found.keys.count; i++)
        functions->roles.items[landings->found.keys.items[i].b].escapes = true;
}

void hl_landings_free(hl_landings *landings)
{
    hl_numbering_free(&landings->found);
    free(landings->counts.items);
    free(landings->runs.items);
    for (size_t i = 0; i < landings->threads.count; i++)
        hl_call_stack_free(&landings->threads.items[i].stack);
    hl_per_thread_free(&landings->threads);
}
