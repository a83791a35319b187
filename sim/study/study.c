/* Builds the layers of a study. */
#include "sim/study/study.h"

#include <stdlib.h>
#include <string.h>

#include "common/ini.h"
#include "common/text.h"
#include "sim/study/engine_set.h"

const char *hl_study_keep(hl_study *study, const char *folder, const char *text)
{
    char *kept = hl_text_format("%s%s", *text == '/' ? "" : folder, text);
    if (kept && hl_array_push(&study->texts, kept))
        return kept;
    free(kept);
    return NULL;
}

hl_status hl_study_add_model(hl_study *study, hl_layer *layer, const char *path, const char *folder,
                             hl_error *err)
{
    const char *kept = hl_study_keep(study, *folder || strchr(path, '/') ? folder : "./", path);
    return kept && hl_array_push(&layer->engines, kept) ? HL_OK : hl_fail_memory(err);
}

static hl_status add_engines(hl_study *study, hl_layer *layer, char *rest, const char *folder,
                             hl_error *err)
{
    for (const char *item; (item = hl_axis_next_item(&rest));) {
        const hl_engine *engine;
        if (strpbrk(item, "/.")) {
            HL_TRY(hl_study_add_model(study, layer, item, folder, err));
            continue;
        }
        HL_TRY(hl_engine_set_built_in(&engine, item, err));
        if (!hl_array_push(&layer->engines, engine->name))
            return hl_fail_memory(err);
    }
    return HL_OK;
}

static hl_status vary_engine(hl_study *study, hl_layer *layer, const char *values,
                             const char *folder, hl_error *err)
{
    if (layer->engines.count)
        return hl_misuse(err, "engine is given twice");
    char *copy = strdup(values);
    hl_status status =
        copy ? add_engines(study, layer, hl_ini_unquote(copy), folder, err) : hl_fail_memory(err);
    free(copy);
    return status;
}

hl_status hl_study_vary(hl_study *study, hl_layer *layer, const char *name, const char *values,
                        const char *folder, hl_error *err)
{
    if (strcasecmp(name, "engine") == 0)
        return vary_engine(study, layer, values, folder, err);
    const hl_config_key *key;
    HL_TRY(hl_config_key_find(&key, name, err));
    hl_axis *axis = &layer->axes[key - hl_config_keys];
    if (axis->count)
        return hl_misuse(err, "%s is given twice", key->name);
    return hl_axis_parse(axis, key, values, err);
}

hl_status hl_layer_assign(hl_layer *layer, const char *assignments, hl_error *err)
{
    hl_config config = {0};
    bool named[HL_KEY_COUNT] = {0};
    HL_TRY(hl_axis_assign(&config, named, assignments, err));
    for (size_t i = 0; i < HL_KEY_COUNT; i++) {
        if (!named[i])
            continue;
        layer->axes[i].count = 0;
        if (!hl_array_push(&layer->axes[i], hl_config_key_value(&hl_config_keys[i], &config)))
            return hl_fail_memory(err);
    }
    return HL_OK;
}

static void free_layer(hl_layer *layer)
{
    free(layer->configs.items);
    free(layer->engines.items);
    for (size_t i = 0; i < HL_KEY_COUNT; i++)
        free(layer->axes[i].items);
}

void hl_study_free(hl_study *study)
{
    free_layer(&study->common);
    free_layer(&study->overrides);
    for (size_t i = 0; i < study->variants.count; i++)
        free_layer(&study->variants.items[i]);
    for (size_t i = 0; i < study->texts.count; i++)
        free(study->texts.items[i]);
    free(study->variants.items);
    free(study->texts.items);
    free(study->traces.items);
    *study = (hl_study){0};
}
