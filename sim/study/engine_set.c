/* Loads each shared object once. */
#include "sim/study/engine_set.h"

#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "sim/engine/plugin_engine.h"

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

hl_status hl_engine_set_find(hl_engine_set *set, const hl_engine **out, const char *name,
                             hl_error *err)
{
    if (!strchr(name, '/'))
        return hl_engine_set_built_in(out, name, err);
    hl_loaded_engine loaded = {.path = realpath(name, NULL)};
    if (!loaded.path)
        return hl_fail_errno(err, "%s", name);
    for (size_t i = 0; i < set->count; i++) {
        if (strcmp(set->items[i].path, loaded.path) == 0) {
            free(loaded.path);
            *out = set->items[i].engine;
            return HL_OK;
        }
    }
    hl_status status = hl_array_reserve(set, 1) ? hl_engine_load(&loaded.engine, loaded.path, err)
                                                : hl_fail_memory(err);
    if (status == HL_OK)
        set->items[set->count++] = loaded;
    else
        free(loaded.path);
    *out = loaded.engine;
    return status;
}

const char *hl_engine_set_path(const hl_engine_set *set, const hl_engine *engine)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i].engine == engine)
            return set->items[i].path;
    return NULL;
}

void hl_engine_set_free(hl_engine_set *set)
{
    for (size_t i = 0; i < set->count; i++) {
        hl_engine_unload(set->items[i].engine);
        free(set->items[i].path);
    }
    free(set->items);
    *set = (hl_engine_set){0};
}
