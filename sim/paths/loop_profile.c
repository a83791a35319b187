/* Feeds the loop finder as often as it asks. The first pass also counts the whole window. */
#include "sim/paths/loop_profile.h"

hl_status hl_loop_profile_start(hl_loop_profile *profile, hl_symbols *symbols,
                                hl_loop_detail detail, hl_error *err)
{
    *profile = (hl_loop_profile){0};
    return hl_loops_create(&profile->loops, symbols, detail, err);
}

hl_status hl_loop_profile_add(hl_loop_profile *profile, const hl_batch *batch, hl_error *err)
{
    if (!profile->passes)
        HL_TRY(hl_trace_counts_add(&profile->counts, batch, err));
    if (!profile->passes && profile->mispredictions &&
        !hl_mispredictions_add(profile->mispredictions, batch))
        return hl_fail_memory(err);
    return hl_loops_add(profile->loops, batch, err);
}

hl_status hl_loop_profile_end_pass(hl_loop_profile *profile, hl_reader *reader,
                                   const hl_window *window, hl_error *err)
{
    if (!profile->passes++)
        HL_TRY(hl_trace_counts_finish(&profile->counts, reader, window, err));
    HL_TRY(hl_loops_end_pass(profile->loops, err));
    if (profile->passes == 1 && profile->mispredictions &&
        !hl_mispredictions_finish(profile->mispredictions, hl_loops_branches(profile->loops)))
        return hl_fail_memory(err);
    if (hl_loops_wants_pass(profile->loops))
        hl_reader_rewind(reader);
    else
        profile->list = hl_loops_list(profile->loops, &profile->count);
    return HL_OK;
}

hl_status hl_loop_profile_read(hl_loop_profile *profile, hl_reader *reader, const hl_window *window,
                               hl_loop_progress *progress, void *context, hl_error *err)
{
    while (!profile->list) {
        hl_batch batch;
        hl_status status = hl_reader_next(reader, &batch, err);
        if (status == HL_FAILED)
            return status;
        HL_TRY(status == HL_END ? hl_loop_profile_end_pass(profile, reader, window, err)
                                : hl_loop_profile_add(profile, &batch, err));
        if (progress)
            progress(context, hl_loops_progress(profile->loops, hl_reader_progress(reader)));
        if (profile->is_abandoned)
            return hl_fail(err, "the reading was abandoned");
    }
    return HL_OK;
}

static hl_status read_file(hl_loop_profile *profile, const char *path, hl_error *err)
{
    hl_reader *reader;
    HL_TRY(hl_reader_open(&reader, path, NULL, err));
    profile->list = NULL;
    hl_status status = hl_loop_profile_read(profile, reader, &(hl_window){0}, NULL, NULL, err);
    hl_reader_close(reader);
    return status;
}

hl_status hl_loop_profile_of_file(hl_loop_profile *profile, const char *path, hl_symbols *symbols,
                                  hl_loop_detail detail, hl_error *err)
{
    HL_TRY(hl_loop_profile_start(profile, symbols, detail, err));
    return read_file(profile, path, err);
}

hl_status hl_loop_profile_add_detail(hl_loop_profile *profile, const char *path,
                                     hl_loop_detail detail, hl_error *err)
{
    HL_TRY(hl_loops_add_detail(profile->loops, detail, err));
    return read_file(profile, path, err);
}

void hl_loop_profile_free(hl_loop_profile *profile)
{
    hl_trace_counts_free(&profile->counts);
    hl_loops_free(profile->loops);
}
