/* Loads each shared object, and hashes each engine's RTL, once. */
#include "sim/study/engine_set.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "sim/engine/plugin_engine.h"
#include "sim/engine/rtl_sources.h"

hl_status hl_engine_set_built_in(const hl_engine **out, const char *name, hl_error *err)
{
    hl_suggestion suggestion = {.word = name};
    for (const hl_engine *const *engine = hl_engines; *engine; engine++) {
        *out = *engine;
        if (strcasecmp(name, (*engine)->name) == 0)
            return HL_OK;
        hl_suggestion_offer(&suggestion, (*engine)->name);
    }
    hl_suggestion_refuse(&suggestion, "engine", err);
    return HL_MISUSE;
}

static hl_status hash_rtl(hl_loaded_engine *loaded, hl_error *err)
{
    uint64_t hash;
    HL_TRY(hl_rtl_recipe_hash(loaded->engine->recipe, &hash, err));
    snprintf(loaded->hash, sizeof loaded->hash, "%016" PRIx64, hash);
    return HL_OK;
}

static hl_status load_plugin(hl_loaded_engine *loaded, hl_error *err)
{
    HL_TRY(hl_engine_load(&loaded->plugin, loaded->path, err));
    loaded->engine = loaded->plugin;
    snprintf(loaded->hash, sizeof loaded->hash, "%s", loaded->plugin->file_hash);
    return HL_OK;
}

hl_status hl_engine_set_find(hl_engine_set *set, const hl_engine **out, const char *name,
                             hl_error *err)
{
    *out = NULL;
    if (!strchr(name, '/')) {
        HL_TRY(hl_engine_set_built_in(out, name, err));
        if (!(*out)->recipe)
            return HL_OK;
    }
    hl_loaded_engine loaded = {*out, .path = *out ? strdup((*out)->name) : realpath(name, NULL)};
    if (!loaded.path)
        return hl_fail_errno(err, "%s", name);
    for (size_t i = 0; i < set->count; i++) {
        if (strcmp(set->items[i].path, loaded.path) == 0) {
            free(loaded.path);
            *out = set->items[i].engine;
            return HL_OK;
        }
    }
    hl_status status = !hl_array_reserve(set, 1) ? hl_fail_memory(err)
                       : loaded.engine           ? hash_rtl(&loaded, err)
                                                 : load_plugin(&loaded, err);
    if (status == HL_OK)
        set->items[set->count++] = loaded;
    else
        free(loaded.path);
    *out = loaded.engine;
    return status;
}

const hl_loaded_engine *hl_engine_set_loaded(const hl_engine_set *set, const hl_engine *engine)
{
    static const hl_loaded_engine nothing;
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i].engine == engine)
            return &set->items[i];
    return &nothing;
}

void hl_engine_set_free(hl_engine_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        hl_engine_unload(set->items[i].plugin);
        free(set->items[i].path);
    }
    free(set->items);
    *set = (hl_engine_set){0};
}
