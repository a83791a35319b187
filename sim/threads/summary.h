/*
 * What the sum_*.h share. They add a run up over a selection, for the commands, the viewer and the
 * database alike.
 *
 * Times are cut to the range, so those of adjoining ranges add up. What is counted belongs to the
 * range in which it starts. A `site` is a number for hl_run_site_numbered. Each hl_sum_ function
 * overwrites its result, which the caller frees even on failure, and lists what is heaviest first.
 */
#ifndef HL_SIM_THREADS_SUMMARY_H
#define HL_SIM_THREADS_SUMMARY_H

#include "sim/threads/names.h"
#include "sim/threads/site_filter.h"
#include "sim/threads/times.h"

/* When something happened: from the start of its first time to the end of its last. */
typedef struct hl_extent {
    uint64_t start, end;
} hl_extent;

/* Widens the extent to cover a span. A zeroed extent is empty. */
static inline void hl_extent_add(hl_extent *extent, uint64_t start, uint64_t end)
{
    if (!extent->end || start < extent->start)
        extent->start = start;
    if (end > extent->end)
        extent->end = end;
}

#endif
