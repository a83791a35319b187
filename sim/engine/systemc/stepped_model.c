/*
 * Unlike models/detector/detector.c, it is told each branch's cycle, and reports what the branch
 * did, as the block's counters and interrupt need.
 */
#include "sim/engine/systemc/stepped_model.h"

#include <stdlib.h>

#include "models/detector/buffer.h"
#include "models/detector/intake.h"
#include "models/detector/placement.h"
#include "models/detector/queue.h"
#include "models/detector/table.h"

struct hl_stepped_model {
    const hl_config *config;
    hl_buffer buffer;
    hl_front_end *front_end;
    hl_queue *queue;
    hl_table *table;
    uint64_t taken; /* branches */

    /* What the observer saw of the latest branch. */
    bool formed;
    hl_key key;
    uint64_t step;
    bool admitted;
    hl_entry record;
};

static void on_event(void *context, hl_path_event event, const hl_key *key, uint64_t weight)
{
    hl_stepped_model *model = context;
    model->formed |= event == HL_FORMED;
    model->admitted |= event == HL_ADMITTED;
    if (event == HL_DRAINED)
        model->record = (hl_entry){*key, .count = weight / hl_config_unit(model->config)};
    if (event == HL_STEPPED) {
        model->key = *key;
        model->step = weight;
    }
}

static hl_status start(hl_stepped_model *model, const hl_config *config, hl_error *err)
{
    model->config = config;
    hl_buffer_init(&model->buffer, config);
    hl_config lossless = hl_intake_bypassed(*config); /* the caller gives the cycles */
    HL_TRY(hl_front_end_create(&model->front_end, &lossless, err));
    HL_TRY(hl_queue_create(&model->queue, config, err));
    HL_TRY(hl_table_create(&model->table, config, hl_front_end_shortener(model->front_end), err));
    hl_front_end_watch(model->front_end, (hl_observer){.on_event = on_event, .context = model});
    hl_table_watch(model->table, (hl_observer){.on_event = on_event, .context = model});
    return HL_OK;
}

hl_status hl_stepped_model_create(hl_stepped_model **out, const hl_config *config, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    hl_status status = *out ? start(*out, config, err) : hl_fail_memory(err);
    if (status != HL_OK) {
        hl_stepped_model_free(*out);
        *out = NULL;
    }
    return status;
}

static uint64_t estimate_of(const hl_stepped_model *model, const hl_key *key, uint32_t *place)
{
    hl_detection table = hl_stepped_model_read(model);
    uint32_t ways = hl_config_ways(model->config);
    for (uint32_t way = 0; way < ways; way++) {
        size_t set = hl_key_set(key, model->config->hash, hl_config_index_bits(model->config), way);
        *place = (uint32_t)(set * ways + way);
        if (hl_key_equals(&table.entries[*place].key, key))
            return hl_detection_estimate(&table, *place);
    }
    return 0;
}

static void count(hl_stepped_model *model, const hl_path_batch *finished, hl_branch_effect *effect)
{
    unsigned halvings;
    model->step = model->record.count = 0;
    model->admitted = false;
    hl_table_count(model->table, finished, &halvings);
    if (halvings)
        hl_queue_stall(model->queue, halvings);
    effect->record = model->record;
    effect->after = model->step ? estimate_of(model, &model->key, &effect->place) : 0;
    effect->admitted = model->admitted;
    if (effect->after < model->step) /* it has no entry, or weighed too much for its own */
        effect->after = 0;
    bool starts_afresh = model->admitted && model->config->drain_period;
    effect->before = effect->after && !starts_afresh ? effect->after - model->step : 0;
}

hl_status hl_stepped_model_take(hl_stepped_model *model, const hl_branch *branch, bool flush,
                                uint64_t cycle, hl_branch_effect *effect, hl_error *err)
{
    if (!hl_buffer_offer(&model->buffer, branch->kind, cycle, &flush)) {
        *effect = (hl_branch_effect){.dropped = true};
        return HL_OK;
    }
    cycle = model->buffer.latest;
    const uint32_t order = 0;
    const hl_run run = {branch, 1, branch->insns};
    const hl_batch alone = {.thread = 1,
                            .after_gap = flush,
                            .order = &order,
                            .length = 1,
                            .runs = &run,
                            .run_count = 1,
                            .dictionary = ++model->taken};
    hl_path_batch finished;
    model->formed = false;
    HL_TRY(hl_front_end_take(model->front_end, &alone, &finished, err));
    *effect = (hl_branch_effect){.formed = model->formed,
                                 .dropped = finished.count && !hl_queue_offer(model->queue, cycle)};
    if (finished.count && !effect->dropped)
        count(model, &finished, effect);
    return HL_OK;
}

hl_detection hl_stepped_model_read(const hl_stepped_model *model)
{
    hl_detection detection = {0};
    hl_table_read(model->table, &detection);
    return detection;
}

void hl_stepped_model_forget(hl_stepped_model *model, size_t place)
{
    hl_table_forget(model->table, place);
}

void hl_stepped_model_free(hl_stepped_model *model)
{
    if (!model)
        return;
    hl_table_free(model->table);
    hl_queue_free(model->queue);
    hl_front_end_free(model->front_end);
    free(model);
}
