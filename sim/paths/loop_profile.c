/* Feeds each batch to the loop finder and to the counts of the whole trace. */
#include "sim/paths/loop_profile.h"

hl_status hl_loop_profile_start(hl_loop_profile *profile, hl_error *err)
{
    *profile = (hl_loop_profile){0};
    return hl_loops_create(&profile->loops, err);
}

hl_status hl_loop_profile_add(hl_loop_profile *profile, const hl_batch *batch, hl_error *err)
{
    HL_TRY(hl_trace_counts_add(&profile->counts, batch, err));
    return hl_loops_add(profile->loops, batch, err);
}

hl_status hl_loop_profile_finish(hl_loop_profile *profile, const hl_reader *reader,
                                 const hl_window *window, hl_error *err)
{
    HL_TRY(hl_trace_counts_finish(&profile->counts, reader, window, err));
    return hl_loops_finish(profile->loops, &profile->list, &profile->count, err);
}

void hl_loop_profile_free(hl_loop_profile *profile)
{
    hl_trace_counts_free(&profile->counts);
    hl_loops_free(profile->loops);
}
