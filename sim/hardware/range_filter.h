/* The block's address-range filter, applied to a trace. It models rtl/hl_range.sv. */
#ifndef HL_SIM_HARDWARE_RANGE_FILTER_H
#define HL_SIM_HARDWARE_RANGE_FILTER_H

#include "traces/format/batch.h"

/* Set `first` and `last`, which both lie in the range, and zero the rest. */
typedef struct hl_range_filter {
    uint64_t first, last;
    uint64_t dictionary; /* that `runs` was made from */
    HL_ARRAY(hl_branch) branches;
    HL_ARRAY(hl_run) runs;
    HL_ARRAY(uint32_t) order;
} hl_range_filter;

/* Calls, returns and traps pass wherever they are, so that the block's stack stays right. */
static inline bool hl_range_filter_passes(const hl_range_filter *range, const hl_branch *branch)
{
    return !hl_kind_stays_in_frame(branch->kind) ||
           (branch->pc >= range->first && branch->pc <= range->last);
}

/*
 * Makes the batch hold only the branches that pass. It then points into the filter, and stays valid
 * until the next call.
 */
hl_status hl_range_filter_apply(hl_range_filter *range, hl_batch *batch, hl_error *err);

void hl_range_filter_free(hl_range_filter *range); /* accepts a zeroed one */

#endif
