/*
 * Each run of a dictionary is filtered once. Those that come out empty are left out of the order.
 */
#include "sim/hardware/range_filter.h"

#include <stdlib.h>

/* Stands in such a run, since whoever reads a dictionary may expect a branch in every run. */
static const hl_branch never_run = {.kind = HL_NOT_TAKEN};

static bool filter_runs(hl_range_filter *range, const hl_batch *batch)
{
    range->branches.count = range->runs.count = 0;
    if (!hl_array_reserve(&range->branches, batch->run_count * HL_MAX_RUN) ||
        !hl_array_reserve(&range->runs, batch->run_count))
        return false;
    hl_branch *next = range->branches.items;
    for (const hl_run *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        hl_run kept = {.branches = next};
        for (uint32_t i = 0; i < run->count; i++) {
            if (!hl_range_filter_passes(range, &run->branches[i]))
                continue;
            *next++ = run->branches[i];
            kept.count++;
            kept.insns += run->branches[i].insns;
        }
        range->runs.items[range->runs.count++] = kept.count ? kept : (hl_run){&never_run, 1, 0};
    }
    range->dictionary = batch->dictionary;
    return true;
}

hl_status hl_range_filter_apply(hl_range_filter *range, hl_batch *batch, hl_error *err)
{
    range->order.count = 0;
    if ((range->dictionary != batch->dictionary && !filter_runs(range, batch)) ||
        !hl_array_reserve(&range->order, batch->length))
        return hl_fail_memory(err);
    for (size_t i = 0; i < batch->length; i++)
        if (range->runs.items[batch->order[i]].branches != &never_run)
            range->order.items[range->order.count++] = batch->order[i];
    batch->runs = range->runs.items;
    batch->order = range->order.items;
    batch->length = range->order.count;
    return HL_OK;
}

void hl_range_filter_free(hl_range_filter *range)
{
    free(range->branches.items);
    free(range->runs.items);
    free(range->order.items);
    *range = (hl_range_filter){0};
}
