/* Runs the model's former on each batch, and counts the branches up to each path that it gives. */
#include "sim/hardware/formed_paths.h"

#include <stdlib.h>

hl_status hl_formed_paths_open(hl_formed_paths *paths, const char *trace, const hl_window *window,
                               const hl_config *config, const hl_range_filter *range, hl_error *err)
{
    *paths = (hl_formed_paths){.rule = hl_config_path_rule(config), .ranged = range != NULL};
    if (range)
        paths->range = (hl_range_filter){.first = range->first, .last = range->last};
    HL_TRY(hl_reader_open(&paths->reader, trace, window, err));
    return hl_former_create(&paths->former, config, err);
}

static void count_runs_before(hl_formed_paths *paths, size_t end)
{
    for (; paths->next_run < end; paths->next_run++)
        paths->before_next_run += paths->batch.runs[paths->batch.order[paths->next_run]].count;
}

static hl_status form_next_batch(hl_formed_paths *paths, hl_error *err)
{
    count_runs_before(paths, paths->batch.length);
    hl_batch batch;
    HL_TRY(hl_reader_next(paths->reader, &batch, err));
    if (paths->ranged)
        HL_TRY(hl_range_filter_apply(&paths->range, &batch, err));
    paths->batch = batch;
    paths->next_path = paths->next_run = paths->finished.count = 0;
    if (!hl_array_reserve(&paths->finished, batch.length * hl_paths_per_run(paths->rule)))
        return hl_fail_memory(err);
    return batch.length ? hl_former_take(paths->former, &batch, paths->finished.items,
                                         &paths->finished.count, err)
                        : HL_OK;
}

hl_status hl_formed_paths_next(hl_formed_paths *paths, hl_error *err)
{
    hl_status status = HL_OK;
    while (status == HL_OK && paths->next_path == paths->finished.count)
        status = form_next_batch(paths, err);
    if (status != HL_OK) {
        paths->path = NULL;
        paths->branches = paths->before_next_run;
        return status == HL_END ? HL_OK : status;
    }
    paths->path = &paths->finished.items[paths->next_path++];
    count_runs_before(paths, paths->path->run + 1);
    paths->branches = paths->before_next_run - paths->path->early;
    paths->count++;
    return HL_OK;
}

hl_status hl_formed_paths_finish(hl_formed_paths *paths, hl_error *err)
{
    do
        HL_TRY(hl_formed_paths_next(paths, err));
    while (paths->path);
    return HL_OK;
}

void hl_formed_paths_close(hl_formed_paths *paths)
{
    hl_reader_close(paths->reader);
    hl_former_free(paths->former);
    hl_range_filter_free(&paths->range);
    free(paths->finished.items);
    *paths = (hl_formed_paths){0};
}
