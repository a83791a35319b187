/* Feeds the loop finder as often as it asks. The first pass also counts the whole window. */
#include "sim/paths/loop_profile.h"

#include "common/pool.h"
#include "sim/engine/read_ahead.h"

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

/* While the loop finder takes one buffer, another thread decodes the next. */
typedef struct pipeline {
    hl_loop_profile *profile;
    hl_read_ahead ahead;
    hl_batch_buffer buffers[2], *full, *empty;
} pipeline;

enum {
    TAKE,
    FILL,
    TASKS
};

static hl_status take_or_fill(void *context, size_t task, hl_error *err)
{
    pipeline *p = context;
    if (task == FILL)
        return p->full->is_last ? HL_OK : hl_read_ahead_fill(&p->ahead, p->empty, err);
    for (size_t i = 0; i < p->full->batches.count; i++)
        HL_TRY(hl_loop_profile_add(p->profile, &p->full->batches.items[i], err));
    return HL_OK;
}

/* Sets *is_last if the buffer that it took was the last of the pass. */
static hl_status take_buffer(pipeline *p, hl_pool *pool, bool *is_last, hl_error *err)
{
    hl_status status = hl_pool_try(pool, TASKS, take_or_fill, p, err);
    hl_batch_buffer *taken = p->full;
    *is_last = taken->is_last;
    if (*is_last) {
        hl_batch_buffer_empty(taken);
    } else {
        p->full = p->empty;
        p->empty = taken;
    }
    return status;
}

hl_status hl_loop_profile_read(hl_loop_profile *profile, hl_reader *reader, const hl_window *window,
                               hl_loop_progress *progress, void *context, hl_error *err)
{
    hl_pool *pool;
    pipeline p = {.profile = profile, .ahead = hl_read_ahead_start(reader, &(hl_scoring){0})};
    p.full = &p.buffers[0];
    p.empty = &p.buffers[1];
    HL_TRY(hl_pool_create(&pool, TASKS, err));
    hl_status status = HL_OK;
    for (bool is_last; status == HL_OK && !profile->list;) {
        status = take_buffer(&p, pool, &is_last, err);
        if (status == HL_OK && is_last)
            status = hl_loop_profile_end_pass(profile, reader, window, err);
        if (progress)
            progress(context, hl_loops_progress(profile->loops, hl_reader_progress(reader)));
        if (status == HL_OK && profile->is_abandoned)
            status = hl_fail(err, "the reading was abandoned");
    }
    hl_pool_free(pool);
    hl_batch_buffer_free(&p.buffers[0]);
    hl_batch_buffer_free(&p.buffers[1]);
    return status;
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
