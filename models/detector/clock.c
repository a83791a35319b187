/* Moves the clock a run at a time: a chain of sums and maxima collapses into one of each. */
#include "models/detector/clock.h"

#include <stdlib.h>

static hl_clock_run summarise(const hl_run *run, uint64_t ipc)
{
    hl_clock alone = {.ipc = ipc};
    for (uint32_t i = 0; i < run->count; i++)
        hl_clock_pass_branch(&alone, &run->branches[i]);
    return (hl_clock_run){alone.retired, run->count * ipc, alone.arrived - alone.retired};
}

hl_status hl_clock_prepare(hl_clock *clock, const hl_batch *batch, hl_error *err)
{
    if (batch->dictionary == clock->dictionary)
        return HL_OK;
    if (!hl_array_extend(&clock->runs, batch->run_count))
        return hl_fail_memory(err);
    for (size_t i = 0; i < batch->run_count; i++)
        clock->runs.items[i] = summarise(&batch->runs[i], clock->ipc);
    clock->dictionary = batch->dictionary;
    return HL_OK;
}

void hl_clock_pass_runs(hl_clock *clock, const uint32_t *order, size_t count)
{
    uint64_t retired = clock->retired, arrived = clock->arrived;
    for (size_t i = 0; i < count; i++) {
        const hl_clock_run *run = &clock->runs.items[order[i]];
        retired += run->work;
        arrived += run->least;
        if (arrived < retired + run->delay)
            arrived = retired + run->delay;
    }
    clock->retired = retired;
    clock->arrived = arrived;
}

void hl_clock_free(hl_clock *clock)
{
    free(clock->runs.items);
}
