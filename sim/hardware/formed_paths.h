/* The paths that the block would form from a trace, one at a time, each with its place. */
#ifndef HL_SIM_HARDWARE_FORMED_PATHS_H
#define HL_SIM_HARDWARE_FORMED_PATHS_H

#include "models/detector/former.h"
#include "sim/hardware/range_filter.h"
#include "traces/format/reader.h"

typedef struct hl_formed_paths {
    const hl_finished_path *path; /* the present one; NULL after the last */
    uint64_t branches; /* that reached the block up to its end; after the last, all that did */
    uint64_t count;    /* of the paths so far, with it */

    hl_reader *reader;
    hl_former *former;
    hl_path_rule rule;
    hl_range_filter range;
    bool ranged;
    hl_batch batch;
    HL_ARRAY(hl_finished_path) finished; /* in that batch */
    size_t next_path, next_run;
    uint64_t before_next_run; /* branches */
} hl_formed_paths;

/*
 * Starts before the first path. `range` gives only its bounds, and is NULL for none. The caller
 * closes it, even if this fails.
 */
hl_status hl_formed_paths_open(hl_formed_paths *paths, const char *trace, const hl_window *window,
                               const hl_config *config, const hl_range_filter *range,
                               hl_error *err);

/* Goes on to the next path, or past the last. */
hl_status hl_formed_paths_next(hl_formed_paths *paths, hl_error *err);

/* Goes past the last, so that `branches` and `count` are the totals. */
hl_status hl_formed_paths_finish(hl_formed_paths *paths, hl_error *err);

void hl_formed_paths_close(hl_formed_paths *paths); /* accepts a zeroed one */

#endif
