/*
 * Merges each variant's layers into one, and takes every combination of their axes. The axes
 * entries=64,128 and ways=1,2 give the designs 64/1, 64/2, 128/1 and 128/2, in that order.
 */
#include "sim/study/grid.h"

#include <stdlib.h>

#include "models/config/file.h"
#include "models/config/preset.h"

static void lay_over(hl_layer *flat, const hl_layer *layer)
{
    if (layer->variant)
        flat->variant = layer->variant;
    if (layer->preset || layer->configs.count) {
        flat->preset = layer->preset ? layer->preset : flat->preset;
        flat->configs = layer->configs;
    }
    if (layer->engines.count)
        flat->engines = layer->engines;
    for (size_t i = 0; i < HL_KEY_COUNT; i++)
        if (layer->axes[i].count)
            flat->axes[i] = layer->axes[i];
}

/* A study without variants has one without a name. The result borrows from the study. */
static hl_layer flatten(const hl_study *study, size_t variant)
{
    hl_layer flat = study->common;
    if (study->variants.count)
        lay_over(&flat, &study->variants.items[variant]);
    lay_over(&flat, &study->overrides);
    return flat;
}

static size_t at_least_one(size_t count)
{
    return count ? count : 1;
}

/* A double, since it may well pass 2^64. */
static double count_configs(const hl_layer *flat)
{
    double count = 1;
    for (size_t i = 0; i < HL_KEY_COUNT; i++)
        count *= (double)at_least_one(flat->axes[i].count);
    return count;
}

static hl_status check_size(const hl_study *study, hl_error *err)
{
    double points = 0;
    for (size_t i = 0; i < at_least_one(study->variants.count); i++) {
        hl_layer flat = flatten(study, i);
        points += count_configs(&flat) * (double)at_least_one(flat.engines.count) *
                  (double)at_least_one(study->traces.count);
    }
    if (points > HL_MAX_POINTS)
        return hl_misuse(err, "the grid has %.15g points; a sweep takes at most %d", points,
                         HL_MAX_POINTS);
    return HL_OK;
}

/* Sets combination `number` of the axes' values. The last key changes fastest. */
static void choose_values(hl_config *config, const hl_layer *flat, size_t number)
{
    for (size_t i = HL_KEY_COUNT; i--;) {
        const hl_axis *axis = &flat->axes[i];
        if (!axis->count)
            continue;
        hl_config_key_store(&hl_config_keys[i], config, axis->items[number % axis->count]);
        number /= axis->count;
    }
}

/* A user's detector may read any key, for ends of its own. */
static void count_idle_keys(hl_grid *grid, const hl_layer *flat, const hl_point *point)
{
    for (size_t i = 0; i < HL_KEY_COUNT && !point->engine->file_hash; i++)
        if (flat->axes[i].count > 1 &&
            !hl_config_key_has_effect(&hl_config_keys[i], &point->config))
            grid->idle[i] = (hl_idle_designs){grid->idle[i].count + 1, point->config};
}

static hl_status add_variant(hl_grid *grid, const hl_layer *flat, hl_error *err)
{
    hl_grid_design design = {.point.engine = &hl_model_engine, .variant = flat->variant};
    hl_point *point = &design.point;
    HL_TRY(hl_config_preset(&point->config, flat->preset ? flat->preset : "default", err));
    for (size_t i = 0; i < flat->configs.count; i++)
        HL_TRY(hl_config_load(&point->config, flat->configs.items[i], err));
    size_t count = (size_t)count_configs(flat);
    for (size_t i = 0; i < at_least_one(flat->engines.count); i++) {
        if (flat->engines.count)
            HL_TRY(hl_engine_set_find(&grid->engines, &point->engine, flat->engines.items[i], err));
        for (size_t number = 0; number < count; number++) {
            choose_values(&point->config, flat, number);
            count_idle_keys(grid, flat, point);
            if (!hl_array_push(&grid->designs, design))
                return hl_fail_memory(err);
        }
    }
    return HL_OK;
}

hl_status hl_grid_build(hl_grid *grid, const hl_study *study, hl_error *err)
{
    *grid = (hl_grid){.study = study->path};
    HL_TRY(check_size(study, err));
    for (size_t i = 0; i < at_least_one(study->variants.count); i++) {
        hl_layer flat = flatten(study, i);
        HL_TRY(add_variant(grid, &flat, err));
    }
    return HL_OK;
}

void hl_grid_free(hl_grid *grid)
{
    free(grid->designs.items);
    hl_engine_set_free(&grid->engines);
    *grid = (hl_grid){0};
}
