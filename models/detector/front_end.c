/* Joins former, clock, sampler and filter. Keys leave whole: most are never looked up. */
#include "models/detector/front_end.h"

#include <stdlib.h>

#include "models/baseline/sampler.h"
#include "models/detector/filter.h"

struct hl_front_end {
    hl_config config;
    hl_former *former;
    hl_clock clock;
    hl_sampler sampler;
    hl_filter *filter; /* may be NULL */
    hl_observer observer;
    HL_ARRAY(hl_finished) paths;
    HL_ARRAY(hl_moment) moments;
    hl_shortener shortener;
};

static bool same_former(const hl_config *a, const hl_config *b)
{
    return a->weight == b->weight && hl_config_weight_bits(a) == hl_config_weight_bits(b) &&
           a->closed_only == b->closed_only && a->address_bits == b->address_bits &&
           a->signature_bits == b->signature_bits && a->stack_depth == b->stack_depth &&
           a->return_bits == b->return_bits;
}

static bool same_filter(const hl_config *a, const hl_config *b)
{
    return a->filter_entries == b->filter_entries &&
           (!a->filter_entries || (a->filter_bits == b->filter_bits && a->key_bits == b->key_bits));
}

bool hl_front_end_suits_both(const hl_config *a, const hl_config *b)
{
    return same_former(a, b) && same_filter(a, b) && a->sample_period == b->sample_period &&
           a->ipc == b->ipc;
}

hl_status hl_front_end_create(hl_front_end **out, const hl_config *config, hl_error *err)
{
    hl_front_end *front = *out = calloc(1, sizeof *front);
    if (!front)
        return hl_fail_memory(err);
    front->config = *config;
    front->clock.ipc = config->ipc;
    front->sampler.period = config->sample_period;
    hl_shortener_init(&front->shortener);
    hl_status status = hl_former_create(&front->former, config, err);
    if (status == HL_OK && config->filter_entries)
        status = hl_filter_create(&front->filter, config, &front->shortener, err);
    if (status != HL_OK) {
        hl_front_end_free(front);
        *out = NULL;
    }
    return status;
}

void hl_front_end_watch(hl_front_end *front, hl_observer observer)
{
    front->observer = observer;
}

static void report(const hl_front_end *front, hl_path_event event, size_t count, uint64_t unit)
{
    for (size_t i = 0; front->observer.see && i < count; i++) {
        const hl_finished *path = &front->paths.items[i];
        hl_key key = hl_shortener_apply(&front->shortener, &path->key, front->config.key_bits);
        hl_observer_notify(&front->observer, event, &key, path->weight * unit);
    }
}

hl_status hl_front_end_take(hl_front_end *front, const hl_batch *batch, hl_flow *flow,
                            hl_error *err)
{
    if (!hl_array_extend(&front->paths, batch->length) ||
        !hl_array_extend(&front->moments, batch->length))
        return hl_fail_memory(err);
    hl_finished *paths = front->paths.items;
    size_t count;
    HL_TRY(hl_clock_pass_batch(&front->clock, batch, front->moments.items, err));
    HL_TRY(hl_former_take(front->former, batch, paths, &count, err));
    report(front, HL_FORMED, count, 1);
    if (front->sampler.period > 1)
        count = hl_sampler_sift(&front->sampler, paths, count);
    if (front->filter)
        count = hl_filter_sift(front->filter, paths, count);
    report(front, HL_PASSED, count, hl_config_unit(&front->config));
    *flow = (hl_flow){paths, count, front->moments.items};
    return HL_OK;
}

const hl_clock *hl_front_end_clock(const hl_front_end *front)
{
    return &front->clock;
}

const hl_shortener *hl_front_end_shortener(const hl_front_end *front)
{
    return &front->shortener;
}

void hl_front_end_free(hl_front_end *front)
{
    if (!front)
        return;
    hl_former_free(front->former);
    hl_clock_free(&front->clock);
    hl_filter_free(front->filter);
    free(front->paths.items);
    free(front->moments.items);
    free(front);
}
