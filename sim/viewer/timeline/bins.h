/* Where each thread's instructions went, by path, in each column of a ruler. One pass makes it. */
#ifndef HL_SIM_VIEWER_TIMELINE_BINS_H
#define HL_SIM_VIEWER_TIMELINE_BINS_H

#include "common/array.h"
#include "models/profile/profile.h"
#include "sim/viewer/timeline/ruler.h"

/* What an amount is of. */
enum {
    HL_BIN_ALL,        /* all that the thread retired, in paths or not */
    HL_BIN_RARE,       /* paths that were too light to keep apart */
    HL_BIN_FIRST_PATH, /* and on: this plus the path's place in the profile */
};

typedef struct hl_amount {
    uint64_t instructions;
    uint32_t thread, of;
} hl_amount;

typedef struct hl_bins {
    hl_ruler ruler;
    hl_profile *profile;
    HL_ARRAY(hl_amount) amounts;
    HL_ARRAY(size_t) starts; /* bin i has the amounts from starts[i] up to starts[i + 1] */
} hl_bins;

/*
 * A path's instructions are laid just before its latch. Paths are kept apart while the amounts
 * stay within `budget`, shared out evenly among the bins. Free the bins even if this fails.
 */
hl_status hl_bins_fill(hl_bins *bins, const char *trace, hl_ruler ruler, size_t budget,
                       hl_error *err);

void hl_bins_free(hl_bins *bins); /* accepts zeroed ones */

#endif
