/*
 * Joins intake, former, clock, sampler and filter. Keys leave unshortened, since a table that has
 * scaled its counters looks up few of them.
 */
#include "models/detector/front_end.h"

#include <stdlib.h>

#include "models/baseline/sampler.h"
#include "models/detector/filter.h"
#include "models/detector/intake.h"

struct hl_front_end {
    hl_config config;
    hl_former *former;
    hl_intake *intake; /* NULL if every branch reaches the former as it retires */
    hl_clock clock;    /* runs only if there is no intake, which has its own */
    hl_sampler sampler;
    hl_filter *filter; /* may be NULL */
    hl_observer observer;
    HL_ARRAY(hl_finished_path) paths;
    HL_ARRAY(hl_branch_time) times;
    hl_shortener shortener;
};

hl_status hl_front_end_create(hl_front_end **out, const hl_config *config, hl_error *err)
{
    hl_front_end *front_end = *out = calloc(1, sizeof *front_end);
    if (!front_end)
        return hl_fail_memory(err);
    front_end->config = *config;
    front_end->clock.ipc = config->ipc;
    front_end->sampler.period = config->sample_period;
    hl_shortener_init(&front_end->shortener);
    hl_status status = hl_former_create(&front_end->former, config, err);
    if (status == HL_OK && hl_intake_is_needed(config))
        status = hl_intake_create(&front_end->intake, config, err);
    if (status == HL_OK && config->filter_entries)
        status = hl_filter_create(&front_end->filter, config, &front_end->shortener, err);
    if (status != HL_OK) {
        hl_front_end_free(front_end);
        *out = NULL;
    }
    return status;
}

void hl_front_end_watch(hl_front_end *front_end, hl_observer observer)
{
    front_end->observer = observer;
}

static void report(const hl_front_end *front_end, hl_path_event event, size_t count, uint64_t unit)
{
    for (size_t i = 0; front_end->observer.on_event && i < count; i++) {
        const hl_finished_path *path = &front_end->paths.items[i];
        hl_key key =
            hl_shortener_apply(&front_end->shortener, &path->key, front_end->config.key_bits);
        hl_observer_notify(&front_end->observer, event, &key, path->weight * unit);
    }
}

/*
 * The clock gave the time of each run's end. A path that was cut inside its run gets a time of its
 * own, after those. `start` is the time before the batch.
 */
static void time_early_paths(hl_front_end *front_end, const hl_batch *batch, hl_branch_time start,
                             size_t count)
{
    hl_branch_time *times = front_end->times.items;
    uint32_t used = (uint32_t)batch->length;
    for (size_t i = 0; i < count; i++) {
        hl_finished_path *path = &front_end->paths.items[i];
        if (!path->early)
            continue;
        const hl_run *run = &batch->runs[batch->order[path->run]];
        hl_branch_time before = path->run ? times[path->run - 1] : start;
        hl_clock clock = front_end->clock;
        clock.retired = before.retired;
        clock.arrived = before.arrived;
        for (uint32_t branch = 0; branch < run->count - path->early; branch++)
            hl_clock_pass_branch(&clock, &run->branches[branch]);
        times[path->run = used++] = (hl_branch_time){clock.retired, clock.arrived};
    }
}

static hl_status form_from_runs(hl_front_end *front_end, const hl_batch *batch,
                                hl_path_batch *formed, hl_error *err)
{
    size_t room = batch->length * hl_paths_per_run(hl_config_path_rule(&front_end->config));
    if (!hl_array_extend(&front_end->paths, room) || !hl_array_extend(&front_end->times, room))
        return hl_fail_memory(err);
    *formed = (hl_path_batch){front_end->paths.items, 0, front_end->times.items};
    hl_branch_time start = {front_end->clock.retired, front_end->clock.arrived};
    HL_TRY(hl_clock_pass_batch(&front_end->clock, batch, front_end->times.items, err));
    HL_TRY(hl_former_take(front_end->former, batch, front_end->paths.items, &formed->count, err));
    if (front_end->config.cut_paths)
        time_early_paths(front_end, batch, start, formed->count);
    return HL_OK;
}

/* Each of these runs is one branch, so it finishes at most one path, and none early. */
static hl_status form_from_intake(hl_front_end *front_end, const hl_batch *batch,
                                  hl_path_batch *formed, hl_error *err)
{
    hl_admitted admitted;
    HL_TRY(hl_intake_take(front_end->intake, batch, &admitted, err));
    if (!hl_array_extend(&front_end->paths, admitted.length))
        return hl_fail_memory(err);
    *formed = (hl_path_batch){front_end->paths.items, 0, admitted.times};
    for (size_t i = 0, runs_before = 0, count; i < admitted.stretch_count; i++) {
        hl_finished_path *paths = front_end->paths.items + formed->count;
        HL_TRY(hl_former_take(front_end->former, &admitted.stretches[i], paths, &count, err));
        for (size_t j = 0; runs_before && j < count; j++)
            paths[j].run += (uint32_t)runs_before;
        formed->count += count;
        runs_before += admitted.stretches[i].length;
    }
    return HL_OK;
}

hl_status hl_front_end_take(hl_front_end *front_end, const hl_batch *batch, hl_path_batch *finished,
                            hl_error *err)
{
    HL_TRY(front_end->intake ? form_from_intake(front_end, batch, finished, err)
                             : form_from_runs(front_end, batch, finished, err));
    hl_finished_path *paths = front_end->paths.items;
    size_t count = finished->count;
    report(front_end, HL_FORMED, count, 1);
    if (front_end->observer.on_formed)
        front_end->observer.on_formed(front_end->observer.context, paths, count);
    if (front_end->sampler.period > 1)
        count = hl_sampler_apply(&front_end->sampler, paths, count);
    if (front_end->filter)
        count = hl_filter_apply(front_end->filter, paths, count);
    report(front_end, HL_PASSED, count, hl_config_unit(&front_end->config));
    finished->count = count;
    return HL_OK;
}

const hl_clock *hl_front_end_clock(const hl_front_end *front_end)
{
    return &front_end->clock;
}

uint64_t hl_front_end_last_cycle(const hl_front_end *front_end)
{
    return front_end->intake ? hl_intake_last_cycle(front_end->intake)
                             : hl_clock_cycle(&front_end->clock);
}

uint64_t hl_front_end_lost(const hl_front_end *front_end)
{
    return front_end->intake ? hl_intake_lost(front_end->intake) : 0;
}

const hl_shortener *hl_front_end_shortener(const hl_front_end *front_end)
{
    return &front_end->shortener;
}

void hl_front_end_free(hl_front_end *front_end)
{
    if (!front_end)
        return;
    hl_former_free(front_end->former);
    hl_intake_free(front_end->intake);
    hl_clock_free(&front_end->clock);
    hl_filter_free(front_end->filter);
    free(front_end->paths.items);
    free(front_end->times.items);
    free(front_end);
}
