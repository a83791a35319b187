/*
 * Advances the clock a run at a time. Each branch does arrived = max(arrived + slot, retired), and
 * a chain of such steps collapses into one sum and one maximum, worked out once per dictionary.
 */
#include "models/detector/clock.h"

#include <stdlib.h>

static hl_clock_run summarise(const hl_run *run, uint64_t ipc)
{
    hl_clock alone = {.ipc = ipc};
    for (uint32_t i = 0; i < run->count; i++)
        hl_clock_pass_branch(&alone, &run->branches[i]);
    return (hl_clock_run){alone.retired, run->count * hl_clock_slot(&alone),
                          alone.arrived - alone.retired};
}

static hl_status learn_dictionary(hl_clock *clock, const hl_batch *batch, hl_error *err)
{
    if (!hl_array_extend(&clock->runs, batch->run_count))
        return hl_fail_memory(err);
    clock->has_delays = false;
    for (size_t i = 0; i < batch->run_count; i++) {
        clock->runs.items[i] = summarise(&batch->runs[i], clock->ipc);
        clock->has_delays |= clock->runs.items[i].delay != 0;
    }
    clock->dictionary = batch->dictionary;
    return HL_OK;
}

/* Only a trap can be late, so as a rule every branch arrives as it retires. */
static void pass_on_time(hl_clock *clock, const hl_batch *batch, hl_branch_time *times)
{
    const hl_clock_run *runs = clock->runs.items;
    const uint32_t *order = batch->order;
    uint64_t now = clock->retired;
#pragma GCC unroll 4
    for (size_t i = 0, count = batch->length; i < count; i++) {
        now += runs[order[i]].retire_time;
        times[i].retired = times[i].arrived = now;
    }
    clock->retired = clock->arrived = now;
}

hl_status hl_clock_pass_batch(hl_clock *clock, const hl_batch *batch, hl_branch_time *times,
                              hl_error *err)
{
    if (batch->dictionary != clock->dictionary)
        HL_TRY(learn_dictionary(clock, batch, err));
    if (!clock->has_delays && clock->arrived == clock->retired) {
        pass_on_time(clock, batch, times);
        return HL_OK;
    }
    const hl_clock_run *runs = clock->runs.items;
    const uint32_t *order = batch->order;
    uint64_t retired = clock->retired, arrived = clock->arrived;
    for (size_t i = 0, count = batch->length; i < count; i++) {
        const hl_clock_run *run = &runs[order[i]];
        retired += run->retire_time;
        arrived += run->min_time;
        if (arrived < retired + run->delay)
            arrived = retired + run->delay;
        times[i] = (hl_branch_time){retired, arrived};
    }
    clock->retired = retired;
    clock->arrived = arrived;
    return HL_OK;
}

void hl_clock_free(hl_clock *clock)
{
    free(clock->runs.items);
}
