/* A trace's loops, with the totals that their shares are of. */
#ifndef HL_SIM_PATHS_LOOP_PROFILE_H
#define HL_SIM_PATHS_LOOP_PROFILE_H

#include "models/loops/loops.h"
#include "sim/paths/trace_counts.h"

typedef struct hl_loop_profile {
    hl_loops *loops;
    hl_trace_counts counts;
    const hl_loop *list; /* heaviest first, once it is finished */
    size_t count;
} hl_loop_profile;

/* The caller frees the profile, even if this fails. */
hl_status hl_loop_profile_start(hl_loop_profile *profile, hl_error *err);

/* Takes the trace's next batch. */
hl_status hl_loop_profile_add(hl_loop_profile *profile, const hl_batch *batch, hl_error *err);

/* Call once, after the last batch. Sets `list`, which lives as long as the profile. */
hl_status hl_loop_profile_finish(hl_loop_profile *profile, const hl_reader *reader,
                                 const hl_window *window, hl_error *err);

/* Accepts a zeroed one. */
void hl_loop_profile_free(hl_loop_profile *profile);

#endif
