/* Translates between our own types, which may change, and the public ones, which may not. */
#include "models/plugin/plugin.h"

#include <stdlib.h>
#include <string.h>

#include "models/config/keys.h"
#include "models/config/storage.h"
#include "models/detector/front_end.h"

enum {
    SLICE = 128, /* runs */
};

typedef struct instance {
    struct hotloop_config settings; /* first, so that `get` can find the rest */
    hl_config config;
    void *detector;
    uint64_t bits;
    struct hotloop_entry *reported;
    hl_entry *entries;
} instance;

struct hl_plugin {
    const struct hotloop_model *model;
    hl_front_end *front_end;
    struct hotloop_path paths[SLICE * HL_MAX_RUN];
    size_t instance_count;
    instance instances[];
};

static uint64_t get(const struct hotloop_config *settings, const char *name)
{
    const hl_config_key *key;
    hl_error ignored;
    if (hl_config_key_find(&key, name, &ignored) != HL_OK)
        return 0;
    return hl_config_key_value(key, &((const instance *)settings)->config);
}

hl_status hl_plugin_create(hl_plugin **out, const struct hotloop_model *model,
                           const hl_config *configs, size_t count, hl_error *err)
{
    hl_plugin *plugin = *out = calloc(1, sizeof *plugin + count * sizeof(instance));
    if (!plugin)
        return hl_fail_memory(err);
    plugin->model = model;
    if (configs->lbr_entries)
        return hl_misuse(err, "the model '%s' counts the former's paths, so lbr_entries must be 0",
                         model->name);
    for (size_t i = 0; i < count; i++) {
        instance *g = &plugin->instances[plugin->instance_count++];
        *g = (instance){.settings = {get}, .config = configs[i]};
        g->reported = calloc(g->config.entries, sizeof *g->reported);
        g->entries = calloc(g->config.entries, sizeof *g->entries);
        if (!g->reported || !g->entries)
            return hl_fail_memory(err);
        g->detector = model->create(&g->settings, &g->bits);
    }
    return hl_front_end_create(&plugin->front_end, configs, err);
}

static void translate(hl_plugin *plugin, const hl_path_batch *finished, const hl_config *config)
{
    const hl_shortener *shortener = hl_front_end_shortener(plugin->front_end);
    uint64_t unit = hl_config_unit(config);
    for (size_t i = 0; i < finished->count; i++) {
        const hl_finished_path *path = &finished->paths[i];
        hl_key key = hl_shortener_apply(shortener, &path->key, config->key_bits);
        plugin->paths[i] = (struct hotloop_path){{key.head, key.signature, key.folded},
                                                 path->weight * unit,
                                                 hl_path_batch_ended_at(finished, path)};
    }
}

hl_status hl_plugin_add(hl_plugin *plugin, const hl_batch *batch, hl_error *err)
{
    for (hl_batch rest = *batch; rest.length;) {
        hl_batch slice = hl_batch_take(&rest, SLICE);
        hl_path_batch finished;
        HL_TRY(hl_front_end_take(plugin->front_end, &slice, &finished, err));
        for (size_t i = 0; i < plugin->instance_count && finished.count; i++) {
            const instance *g = &plugin->instances[i];
            if (!i || g->config.key_bits != g[-1].config.key_bits)
                translate(plugin, &finished, &g->config);
            if (g->detector)
                plugin->model->count(g->detector, plugin->paths, finished.count);
        }
    }
    return HL_OK;
}

/* The storage of buffer, stack, sampler and filter, which a user's detector does not report. */
static uint64_t front_end_bits(hl_config config)
{
    config.gate = 0;
    hl_storage storage = hl_config_storage(&config);
    return storage.buffer + storage.stack + storage.filter;
}

hl_status hl_plugin_read(hl_plugin *plugin, size_t which, hl_detection *detection, hl_error *err)
{
    instance *g = &plugin->instances[which];
    if (!g->detector)
        return hl_fail(err, "the model '%s' refuses this configuration", plugin->model->name);
    memset(g->reported, 0, g->config.entries * sizeof *g->reported);
    plugin->model->read(g->detector, g->reported, g->config.entries);
    for (size_t i = 0; i < g->config.entries; i++) {
        const struct hotloop_entry *entry = &g->reported[i];
        g->entries[i] = (hl_entry){
            .key = {entry->key.head, entry->key.signature, entry->key.folded != 0},
            .count = entry->estimate,
            .since = entry->since,
        };
    }
    *detection = (hl_detection){
        .entries = g->entries,
        .entry_count = g->config.entries,
        .unit = 1,
        .timed = true,
        .storage_bits = g->bits + front_end_bits(g->config),
        .cycles = hl_front_end_last_cycle(plugin->front_end),
        .dropped = hl_front_end_lost(plugin->front_end),
    };
    return HL_OK;
}

void hl_plugin_free(hl_plugin *plugin)
{
    if (!plugin)
        return;
    for (size_t i = 0; i < plugin->instance_count; i++) {
        instance *g = &plugin->instances[i];
        if (g->detector)
            plugin->model->destroy(g->detector);
        free(g->reported);
        free(g->entries);
    }
    hl_front_end_free(plugin->front_end);
    free(plugin);
}
