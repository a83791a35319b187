/* A window's loops, with the totals that their shares are of. */
#ifndef HL_SIM_PATHS_LOOP_PROFILE_H
#define HL_SIM_PATHS_LOOP_PROFILE_H

#include "models/loops/loops.h"
#include "models/prediction/mispredictions.h"
#include "sim/paths/trace_counts.h"

typedef struct hl_loop_profile {
    hl_loops *loops;
    hl_trace_counts counts;
    unsigned passes;     /* that have ended */
    const hl_loop *list; /* heaviest first; NULL until the last pass has ended */
    size_t count;
    hl_mispredictions *mispredictions; /* NULL; or the caller's, for the first pass to fill */
    bool is_abandoned; /* a `progress` may set it, to make hl_loop_profile_read fail at once */
} hl_loop_profile;

/* See hl_loops_create. The caller frees the profile, even if this fails. */
hl_status hl_loop_profile_start(hl_loop_profile *profile, hl_symbols *symbols,
                                hl_loop_detail detail, hl_error *err);

/* Takes the next batch of the current pass. */
hl_status hl_loop_profile_add(hl_loop_profile *profile, const hl_batch *batch, hl_error *err);

/* Call it after each pass's last batch. Sets `list`, or else rewinds the reader for another pass.
 */
hl_status hl_loop_profile_end_pass(hl_loop_profile *profile, hl_reader *reader,
                                   const hl_window *window, hl_error *err);

/* Is told how much of the work is done, from 0 to 1. */
typedef void hl_loop_progress(void *context, double done);

/* Makes all the passes, with a reader that is at the window's start. `progress` may be NULL. */
hl_status hl_loop_profile_read(hl_loop_profile *profile, hl_reader *reader, const hl_window *window,
                               hl_loop_progress *progress, void *context, hl_error *err);

/* Starts a profile, and makes all its passes over a whole trace file. Free it even if this fails.
 */
hl_status hl_loop_profile_of_file(hl_loop_profile *profile, const char *path, hl_symbols *symbols,
                                  hl_loop_detail detail, hl_error *err);

/* Reads that file once more, to give a profile of HL_LOOP_NESTING this detail. */
hl_status hl_loop_profile_add_detail(hl_loop_profile *profile, const char *path,
                                     hl_loop_detail detail, hl_error *err);

/* Accepts a zeroed one. */
void hl_loop_profile_free(hl_loop_profile *profile);

#endif
