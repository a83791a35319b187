/*
 * A run fixes its taken branches and the ranges between them, so those are counted by counting the
 * run. Only the range that ends at its first taken branch depends on what came before. That is
 * mostly the same as the time before, which spares the search for it.
 */
#include "models/ranges/range_counter.h"

#include <stdlib.h>

typedef struct hl_open_range {
    uint64_t first;
    bool after_return;
    bool known; /* false until a thread's first branch, and after a gap */
} open_range;

typedef struct hl_ranged_run {
    uint64_t count;
    uint32_t first_taken, taken_count; /* in `taken` */
    open_range after;                  /* what its last taken branch opens */
    open_range before;                 /* what was open when it last ran */
    uint64_t streak;                   /* how often it has followed that, uncounted so far */
} ranged_run;

static open_range opened_by(const hl_branch *branch)
{
    return (open_range){branch->next, branch->kind == HL_RET, true};
}

static hl_counted_range closed_by(open_range open, const hl_branch *branch, uint64_t count)
{
    return (hl_counted_range){open.first, branch->pc, count, open.after_return,
                              .stops_short = branch->kind == HL_TRAP};
}

static bool learn(hl_range_counter *counter, ranged_run *ranged, const hl_run *run)
{
    ranged->first_taken = (uint32_t)counter->taken.count;
    for (uint32_t i = 0; i < run->count; i++) {
        if (run->branches[i].kind == HL_NOT_TAKEN)
            continue;
        if (!hl_array_push(&counter->taken, run->branches[i]))
            return false;
        ranged->taken_count++;
        ranged->after = opened_by(&run->branches[i]);
    }
    return true;
}

static bool end_streak(hl_range_counter *counter, ranged_run *run)
{
    uint64_t streak = run->streak;
    run->streak = 0;
    return !streak || hl_module_ranges_add_range(
                          &counter->arrivals,
                          closed_by(run->before, &counter->taken.items[run->first_taken], streak));
}

static bool hand_over_run(hl_range_counter *counter, ranged_run *run)
{
    for (uint32_t i = 0; i < run->taken_count; i++) {
        const hl_branch *branch = &counter->taken.items[run->first_taken + i];
        hl_taken_branch taken = {branch->pc, branch->next, run->count, branch->kind};
        if (!hl_range_profile_add_branch(counter->profile, counter->modules, counter->time, taken))
            return false;
        if (i && !hl_range_profile_add_range(counter->profile, counter->modules, counter->time,
                                             closed_by(opened_by(branch - 1), branch, run->count)))
            return false;
    }
    return end_streak(counter, run);
}

hl_status hl_range_counter_finish(hl_range_counter *counter, hl_error *err)
{
    for (size_t i = 0; i < counter->runs.count; i++)
        if (!hand_over_run(counter, &counter->runs.items[i]))
            return hl_fail_memory(err);
    for (size_t i = 0; i < counter->arrivals.ranges.count; i++)
        if (!hl_range_profile_add_range(counter->profile, counter->modules, counter->time,
                                        counter->arrivals.ranges.items[i]))
            return hl_fail_memory(err);
    counter->runs.count = counter->taken.count = 0;
    hl_module_ranges_free(&counter->arrivals);
    return HL_OK;
}

static bool count_run(hl_range_counter *counter, ranged_run *ranged, const hl_run *run,
                      open_range *open)
{
    if (!ranged->count++ && !learn(counter, ranged, run))
        return false;
    if (!open->known)
        *open = (open_range){run->branches->pc, false, true};
    if (!ranged->taken_count)
        return true;
    if (ranged->before.first != open->first || ranged->before.after_return != open->after_return) {
        if (!end_streak(counter, ranged))
            return false;
        ranged->before = *open;
    }
    ranged->streak++;
    *open = ranged->after;
    return true;
}

hl_status hl_range_counter_add(hl_range_counter *counter, const hl_batch *batch, hl_error *err)
{
    if (hl_dictionary_version_follow(&counter->version, batch))
        HL_TRY(hl_range_counter_finish(counter, err));
    counter->modules = batch->modules;
    counter->time = batch->start.branches;
    if (batch->after_gap)
        hl_per_thread_free(&counter->threads);
    open_range *open = hl_per_thread_get(&counter->threads, batch->thread);
    if (!open || !hl_array_extend(&counter->runs, batch->run_count))
        return hl_fail_memory(err);
    for (size_t i = 0; i < batch->length; i++) {
        uint32_t number = batch->order[i];
        if (!count_run(counter, &counter->runs.items[number], &batch->runs[number], open))
            return hl_fail_memory(err);
    }
    return HL_OK;
}

void hl_range_counter_free(hl_range_counter *counter)
{
    free(counter->runs.items);
    free(counter->taken.items);
    hl_module_ranges_free(&counter->arrivals);
    hl_per_thread_free(&counter->threads);
    *counter = (hl_range_counter){0};
}
