/* Gives each branch its cycle, and hands it to the harness. */
#include "sim/engine/cosim.h"

#include <stdlib.h>

#include "models/config/storage.h"
#include "models/detector/tally.h"
#include "sim/engine/timestamper.h"

#define SHARED_FILES "rtl/sources.f", "cosim/harness.h", "cosim/harness_parts.h", "cosim/stepper.h"

const hl_rtl_recipe hl_whole_recipe = {
    .name = "detector",
    .extension = "so",
    .top = "hl_detector",
    .files = {SHARED_FILES, "cosim/harness.cpp"},
    .verilate = {"--cc", "--savable"},
    .link = {"-shared"},
};

const hl_rtl_recipe hl_split_recipe = {
    .name = "halves",
    .extension = "so",
    .top = "hl_halves",
    .files = {SHARED_FILES, "cosim/hl_halves.sv", "cosim/split_harness.cpp"},
    .verilate = {"--cc", "--savable"},
    .link = {"-shared"},
};

struct hl_cosim {
    const hl_harness_api *api;
    hl_harness *harness;

    hl_timestamper timestamper;
    hl_harness_branch timed[1024];

    hl_config config;
    hl_harness_entry *answers;
    hl_entry *entries;
    hl_tally *tally; /* NULL unless it drains */
};

static hl_status stuck(hl_error *err)
{
    return hl_fail(err, "the RTL stopped responding");
}

static hl_status start(hl_cosim *cosim, const hl_rtl_recipe *recipe, const hl_config *config,
                       hl_notify *notify, hl_error *err)
{
    cosim->timestamper = hl_timestamper_for(config);
    cosim->config = *config;
    cosim->answers = calloc(config->entries, sizeof *cosim->answers);
    cosim->entries = calloc(config->entries, sizeof *cosim->entries);
    if (!cosim->answers || !cosim->entries)
        return hl_fail_memory(err);
    HL_TRY(hl_tally_create(&cosim->tally, config, err));
    const void *exports;
    HL_TRY(hl_build_load(&exports, recipe, config, notify, err));
    cosim->api = exports;
    cosim->harness = cosim->api->create(hl_config_sets(config), hl_config_ways(config),
                                        hl_rtl_timeout_cycles(config));
    return cosim->harness ? HL_OK : hl_fail(err, "the RTL did not come out of reset");
}

hl_status hl_cosim_create(hl_cosim **out, const hl_rtl_recipe *recipe, const hl_config *config,
                          hl_notify *notify, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return hl_fail_memory(err);
    hl_status status = start(*out, recipe, config, notify, err);
    if (status != HL_OK) {
        hl_cosim_free(*out);
        *out = NULL;
    }
    return status;
}

void hl_cosim_allow_second_core(hl_cosim *cosim)
{
    cosim->api->allow_second_core(cosim->harness);
}

static hl_status tally_records(hl_cosim *cosim, hl_error *err)
{
    size_t count;
    const uint32_t *words = cosim->api->take_records(cosim->harness, &count);
    return cosim->tally ? hl_tally_add_words(cosim->tally, words, count, err) : HL_OK;
}

hl_status hl_cosim_add(hl_cosim *cosim, const hl_batch *batch, hl_error *err)
{
    hl_batch rest = *batch;
    do {
        size_t count =
            hl_timestamper_take(&cosim->timestamper, &rest, cosim->timed, HL_LENGTH(cosim->timed));
        if (!cosim->api->feed(cosim->harness, cosim->timed, count))
            return stuck(err);
    } while (rest.length);
    return tally_records(cosim, err);
}

hl_status hl_cosim_read(hl_cosim *cosim, hl_detection *detection, hl_error *err)
{
    hl_harness_totals totals;
    if (!cosim->api->read(cosim->harness, cosim->answers, &totals))
        return stuck(err);
    HL_TRY(tally_records(cosim, err));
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
        .dropped = totals.dropped + cosim->timestamper.lanes.lost,
    };
    hl_tally_read(cosim->tally, detection);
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
    hl_tally_free(cosim->tally);
    free(cosim);
}
