/*
 * Unlike models/detector/detector.c, it is told each branch's cycle, and tells what became of it.
 */
#include "sim/engine/systemc/core.h"

#include <stdlib.h>

#include "models/detector/placement.h"
#include "models/detector/queue.h"
#include "models/detector/table.h"

struct hl_core {
    const hl_config *config;
    hl_front_end *front;
    hl_queue *queue;
    hl_table *table;
    uint64_t taken; /* branches */

    /* What the observer saw of the latest branch. */
    bool formed;
    hl_key key;
    uint64_t step;
};

static void see(void *context, hl_path_event event, const hl_key *key, uint64_t weight)
{
    hl_core *core = context;
    core->formed |= event == HL_FORMED;
    if (event == HL_STEPPED) {
        core->key = *key;
        core->step = weight;
    }
}

static hl_status start(hl_core *core, const hl_config *config, hl_error *err)
{
    core->config = config;
    HL_TRY(hl_front_end_create(&core->front, config, err));
    HL_TRY(hl_queue_create(&core->queue, config, err));
    HL_TRY(hl_table_create(&core->table, config, hl_front_end_shortener(core->front), err));
    hl_front_end_watch(core->front, (hl_observer){see, core});
    hl_table_watch(core->table, (hl_observer){see, core});
    return HL_OK;
}

hl_status hl_core_create(hl_core **out, const hl_config *config, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    hl_status status = *out ? start(*out, config, err) : hl_fail_memory(err);
    if (status != HL_OK) {
        hl_core_free(*out);
        *out = NULL;
    }
    return status;
}

static uint64_t estimate_of(const hl_core *core, const hl_key *key)
{
    hl_detection table = hl_core_read(core);
    uint32_t ways = hl_config_ways(core->config);
    for (uint32_t way = 0; way < ways; way++) {
        size_t set = hl_place(key, core->config->hash, hl_config_index_bits(core->config), way);
        if (hl_key_equals(&table.entries[set * ways + way].key, key))
            return hl_detection_estimate(&table, set * ways + way);
    }
    return 0;
}

static void count(hl_core *core, const hl_flow *flow, hl_core_news *news)
{
    unsigned halvings;
    core->step = 0;
    hl_table_count(core->table, flow, &halvings);
    if (halvings)
        hl_queue_stall(core->queue, halvings);
    news->after = core->step ? estimate_of(core, &core->key) : 0;
    news->before = news->after ? news->after - core->step : 0;
}

hl_status hl_core_take(hl_core *core, const hl_branch *branch, bool flush, uint64_t cycle,
                       hl_core_news *news, hl_error *err)
{
    const uint32_t order = 0;
    const hl_run run = {branch, 1, branch->insns};
    const hl_batch alone = {.thread = 1,
                            .after_gap = flush,
                            .order = &order,
                            .length = 1,
                            .runs = &run,
                            .run_count = 1,
                            .dictionary = ++core->taken};
    hl_flow flow;
    core->formed = false;
    HL_TRY(hl_front_end_take(core->front, &alone, &flow, err));
    *news = (hl_core_news){.formed = core->formed,
                           .dropped = flow.count && !hl_queue_offer(core->queue, cycle)};
    if (flow.count && !news->dropped)
        count(core, &flow, news);
    return HL_OK;
}

hl_detection hl_core_read(const hl_core *core)
{
    hl_detection detection = {0};
    hl_table_read(core->table, &detection);
    return detection;
}

void hl_core_free(hl_core *core)
{
    if (!core)
        return;
    hl_table_free(core->table);
    hl_queue_free(core->queue);
    hl_front_end_free(core->front);
    free(core);
}
