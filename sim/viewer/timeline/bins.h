/* A histogram over time of a trace's instructions, by thread and path. One pass over the trace
 * makes it. */
#ifndef HL_SIM_VIEWER_TIMELINE_BINS_H
#define HL_SIM_VIEWER_TIMELINE_BINS_H

#include "common/array.h"
#include "sim/viewer/timeline/replay.h"
#include "sim/viewer/timeline/time_grid.h"

/* The values of hl_bin_amount.of: what its instructions belong to. */
enum {
    HL_BIN_ALL,        /* all that the thread retired, in paths or not */
    HL_BIN_RARE,       /* paths that were too light to keep apart */
    HL_BIN_FIRST_PATH, /* add a path's index in the profile to this */
};

typedef struct hl_bin_amount {
    uint64_t instructions;
    uint32_t thread, of;
} hl_bin_amount;

typedef struct hl_bins {
    hl_time_grid grid;
    hl_profile *profile;
    HL_ARRAY(hl_bin_amount) amounts;
    HL_ARRAY(size_t) starts; /* bin i has the amounts from starts[i] up to starts[i + 1] */
} hl_bins;

/*
 * Reads the part of the trace that `grid` covers, and makes a bin for each column. Once there would
 * be more than about `budget` amounts, light paths merge into HL_BIN_RARE. Free the bins even on
 * failure.
 */
hl_status hl_bins_fill(hl_bins *bins, const char *trace, hl_time_grid grid, size_t budget,
                       hl_error *err);

/* The same, and `also` gets each chunk of that replay. */
hl_status hl_bins_fill_sharing(hl_bins *bins, const char *trace, hl_time_grid grid, size_t budget,
                               hl_replay_taker *also, void *context, hl_error *err);

/* Frees what they hold. Accepts zeroed bins. */
void hl_bins_free(hl_bins *bins);

#endif
