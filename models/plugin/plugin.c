/* Translates between our own types, which may change, and the public ones, which may not. */
#include "models/plugin/plugin.h"

#include <stdlib.h>
#include <string.h>

#include "models/config/keys.h"
#include "models/detector/front_end.h"

enum {
    SLICE = 2048
};

typedef struct guest {
    struct hotloop_config settings; /* first, so that `get` can find the rest */
    hl_config config;
    void *detector;
    uint64_t bits;
    struct hotloop_entry *answers;
    hl_entry *entries;
} guest;

struct hl_plugin {
    const struct hotloop_model *model;
    hl_front_end *front;
    struct hotloop_path paths[SLICE];
    size_t guest_count;
    guest guests[];
};

static uint64_t get(const struct hotloop_config *settings, const char *name)
{
    const hl_config_key *key;
    hl_error ignored;
    if (hl_config_key_find(&key, name, &ignored) != HL_OK)
        return 0;
    return hl_config_key_value(key, &((const guest *)settings)->config);
}

hl_status hl_plugin_create(hl_plugin **out, const struct hotloop_model *model,
                           const hl_config *configs, size_t count, hl_error *err)
{
    hl_plugin *plugin = *out = calloc(1, sizeof *plugin + count * sizeof(guest));
    if (!plugin)
        return hl_fail_memory(err);
    plugin->model = model;
    for (size_t i = 0; i < count; i++) {
        guest *g = &plugin->guests[plugin->guest_count++];
        *g = (guest){.settings = {get}, .config = configs[i]};
        g->answers = calloc(g->config.entries, sizeof *g->answers);
        g->entries = calloc(g->config.entries, sizeof *g->entries);
        if (!g->answers || !g->entries)
            return hl_fail_memory(err);
        g->detector = model->create(&g->settings, &g->bits);
    }
    return hl_front_end_create(&plugin->front, configs, err);
}

static void translate(hl_plugin *plugin, const hl_flow *flow, const hl_config *config)
{
    const hl_shortener *shortener = hl_front_end_shortener(plugin->front);
    uint64_t unit = hl_config_unit(config);
    for (size_t i = 0; i < flow->count; i++) {
        const hl_finished *path = &flow->paths[i];
        hl_key key = hl_shortener_apply(shortener, &path->key, config->key_bits);
        plugin->paths[i] = (struct hotloop_path){
            {key.head, key.signature, key.folded}, path->weight * unit, hl_flow_time(flow, path)};
    }
}

hl_status hl_plugin_add(hl_plugin *plugin, const hl_batch *batch, hl_error *err)
{
    for (hl_batch rest = *batch; rest.length;) {
        hl_batch slice = hl_batch_take(&rest, SLICE);
        hl_flow flow;
        HL_TRY(hl_front_end_take(plugin->front, &slice, &flow, err));
        for (size_t i = 0; i < plugin->guest_count && flow.count; i++) {
            const guest *g = &plugin->guests[i];
            if (!i || g->config.key_bits != g[-1].config.key_bits)
                translate(plugin, &flow, &g->config);
            if (g->detector)
                plugin->model->count(g->detector, plugin->paths, flow.count);
        }
    }
    return HL_OK;
}

/* The stack, the sampler and the filter, which are ours. */
static uint64_t front_bits(hl_config config)
{
    config.gate = 0;
    hl_storage storage = hl_config_storage(&config);
    return storage.stack + storage.filter;
}

hl_status hl_plugin_read(hl_plugin *plugin, size_t which, hl_detection *detection, hl_error *err)
{
    guest *g = &plugin->guests[which];
    if (!g->detector)
        return hl_fail(err, "the model '%s' refuses this configuration", plugin->model->name);
    memset(g->answers, 0, g->config.entries * sizeof *g->answers);
    plugin->model->read(g->detector, g->answers, g->config.entries);
    for (size_t i = 0; i < g->config.entries; i++) {
        const struct hotloop_entry *answer = &g->answers[i];
        g->entries[i] = (hl_entry){
            .key = {answer->key.head, answer->key.signature, answer->key.folded != 0},
            .count = answer->estimate,
            .since = answer->since,
        };
    }
    *detection = (hl_detection){
        .entries = g->entries,
        .entry_count = g->config.entries,
        .unit = 1,
        .timed = true,
        .storage_bits = g->bits + front_bits(g->config),
        .cycles = hl_clock_cycle(hl_front_end_clock(plugin->front)),
    };
    return HL_OK;
}

void hl_plugin_free(hl_plugin *plugin)
{
    if (!plugin)
        return;
    for (size_t i = 0; i < plugin->guest_count; i++) {
        guest *g = &plugin->guests[i];
        if (g->detector)
            plugin->model->destroy(g->detector);
        free(g->answers);
        free(g->entries);
    }
    hl_front_end_free(plugin->front);
    free(plugin);
}
