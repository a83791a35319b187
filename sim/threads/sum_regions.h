/*
 * Imbalance in parallel regions. A thread's work is its part of a phase, less its wait for a
 * processor.
 */
#ifndef HL_SIM_THREADS_SUM_REGIONS_H
#define HL_SIM_THREADS_SUM_REGIONS_H

#include "sim/threads/summary.h"

typedef struct hl_region_total {
    hl_region_kind kind;
    uint32_t site;
    uint32_t threads; /* the most in any phase */
    uint32_t slowest; /* the thread that was furthest over the mean, in all */
    uint64_t phases;
    uint64_t longest, mean; /* the threads' work, each summed over phases */
    uint64_t lost;          /* by all threads, each against the longest */
    hl_extent extent;
} hl_region_total;

typedef HL_ARRAY(hl_region_total) hl_region_totals;

/*
 * A total for each kind and site of region, with the most `lost` first. The caller frees its
 * `items`.
 */
hl_status hl_sum_regions(hl_region_totals *regions, hl_thread_run *run,
                         const hl_selection *selection, hl_error *err);

#endif
