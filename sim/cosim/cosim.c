/* Stamps each branch with its cycle and hands it to the harness. */
#include "sim/cosim/cosim.h"

#include <stdlib.h>

#include "models/detector/clock.h"

struct hl_cosim {
    const hl_harness_api *api;
    hl_harness *harness;

    hl_clock clock;
    uint32_t thread;
    hl_harness_branch stamped[1024];

    hl_config config;
    hl_harness_entry *answers;
    hl_entry *entries;
};

/* Twice the time to empty a full queue while the counters halve as often as they ever can. */
static uint64_t patience(const hl_config *config)
{
    uint64_t paths = (uint64_t)config->queue_depth + 8, sweep = hl_config_sets(config) + 8;
    uint64_t halvings = 32 + (config->ageing ? paths / config->ageing + 1 : 0);
    return 2 * (paths * config->update_cycles + halvings * sweep + config->filter_entries);
}

static hl_status stuck(hl_error *err)
{
    return hl_fail(err, "the RTL stopped responding");
}

static hl_status start(hl_cosim *cosim, const hl_config *config, hl_notify *notify, hl_error *err)
{
    cosim->clock.ipc = config->ipc;
    cosim->config = *config;
    cosim->answers = calloc(config->entries, sizeof *cosim->answers);
    cosim->entries = calloc(config->entries, sizeof *cosim->entries);
    if (!cosim->answers || !cosim->entries)
        return hl_fail_memory(err);
    HL_TRY(hl_build_load(&cosim->api, config, notify, err));
    cosim->harness =
        cosim->api->create(hl_config_sets(config), hl_config_ways(config), patience(config));
    return cosim->harness ? HL_OK : hl_fail(err, "the RTL did not come out of reset");
}

hl_status hl_cosim_create(hl_cosim **out, const hl_config *config, hl_notify *notify, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return hl_fail_memory(err);
    hl_status status = start(*out, config, notify, err);
    if (status != HL_OK) {
        hl_cosim_free(*out);
        *out = NULL;
    }
    return status;
}

static hl_harness_branch stamp(hl_cosim *cosim, uint32_t thread, const hl_branch *branch)
{
    bool switched = thread != cosim->thread;
    cosim->thread = thread;
    hl_clock_pass_branch(&cosim->clock, branch);
    return (hl_harness_branch){
        .cycle = hl_clock_cycle(&cosim->clock),
        .pc = branch->pc,
        .next = branch->next,
        .insns = branch->insns,
        .kind = (uint8_t)branch->kind,
        .flush = switched,
    };
}

hl_status hl_cosim_add(hl_cosim *cosim, const hl_batch *batch, hl_error *err)
{
    if (batch->after_gap)
        cosim->thread = 0; /* to the detector, a gap is a thread switch */
    for (size_t i = 0; i < batch->length;) {
        size_t count = 0;
        for (; i < batch->length && count + HL_MAX_RUN <= HL_LENGTH(cosim->stamped); i++) {
            const hl_run *run = &batch->runs[batch->order[i]];
            for (uint32_t j = 0; j < run->count; j++)
                cosim->stamped[count++] = stamp(cosim, batch->thread, &run->branches[j]);
        }
        if (!cosim->api->feed(cosim->harness, cosim->stamped, count))
            return stuck(err);
    }
    return HL_OK;
}

hl_status hl_cosim_read(hl_cosim *cosim, hl_detection *detection, hl_error *err)
{
    hl_harness_totals totals;
    if (!cosim->api->read(cosim->harness, cosim->answers, &totals))
        return stuck(err);
    for (size_t i = 0; i < cosim->config.entries; i++) {
        const hl_harness_entry *answer = &cosim->answers[i];
        cosim->entries[i] =
            (hl_entry){{answer->head, answer->signature, answer->folded}, .count = answer->count};
    }
    *detection = (hl_detection){
        .entries = cosim->entries,
        .entry_count = cosim->config.entries,
        .scale = totals.scale,
        .unit = hl_config_unit(&cosim->config),
        .storage_bits = hl_config_storage(&cosim->config).total,
        .cycles = totals.cycles,
        .dropped = totals.dropped,
    };
    return HL_OK;
}

void hl_cosim_free(hl_cosim *cosim)
{
    if (!cosim)
        return;
    if (cosim->harness)
        cosim->api->destroy(cosim->harness);
    free(cosim->answers);
    free(cosim->entries);
    free(cosim);
}
