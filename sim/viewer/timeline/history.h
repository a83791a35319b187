/* What a detector did in each column of a grid, and what its table held at the end of each. */
#ifndef HL_SIM_VIEWER_TIMELINE_HISTORY_H
#define HL_SIM_VIEWER_TIMELINE_HISTORY_H

#include "common/array.h"
#include "models/config/config.h"
#include "sim/viewer/timeline/replay.h"
#include "sim/viewer/timeline/time_grid.h"

enum {
    HL_TOP_ENTRIES = 10,
    HL_MAX_TILES = 512, /* entries */
};

/* One of the table's entries with the highest estimates. */
typedef struct hl_top_entry {
    uint32_t path_number; /* its path's index in the profile plus one; 0 if no path has its key */
    uint64_t estimate;
    double share; /* its path's true one, since the start */
} hl_top_entry;

/* One column of the history. */
typedef struct hl_epoch {
    /* The table against all paths so far, and against this column's alone; NAN without any. */
    double overlap, recent_overlap;
    uint64_t admissions, evictions, drops;
    uint32_t used; /* entries */
    hl_top_entry top_entries[HL_TOP_ENTRIES];
    size_t top_count;

    /*
     * A character for each of the first entries: '0' if it is free, else '1' to '9' as its count
     * rises to the highest, on a logarithmic scale; 'a' to 'i' if its key came in this column.
     */
    char tiles[HL_MAX_TILES + 1];
} hl_epoch;

typedef struct hl_history {
    hl_time_grid grid;
    const hl_config *config;
    const hl_profile *profile;
    HL_ARRAY(hl_epoch) epochs; /* by column */
    struct hl_history_state *tracker;
} hl_history;

/* Starts an empty history. Neither it nor `config` may move afterwards. Free it even if this fails.
 */
hl_status hl_history_start(hl_history *history, const hl_config *config, hl_time_grid grid,
                           hl_error *err);

/* Takes the next batch. Batches must start at the trace's start, and stop by the grid's end. */
hl_status hl_history_add(hl_history *history, const hl_batch *batch, hl_error *err);

/* Takes the place of that, for a caller that replays the trace anyway, under the same path rule. */
hl_status hl_history_take(hl_history *history, const hl_replay_chunk *chunk, hl_error *err);

/* Call once, after the last batch. Leaves an epoch for every column. */
hl_status hl_history_finish(hl_history *history, hl_error *err);

/* Frees what it holds, and leaves it zeroed. */
void hl_history_free(hl_history *history);

#endif
