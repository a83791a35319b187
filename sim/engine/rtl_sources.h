/* What goes into one build of the RTL: its source files, and the top module's parameters. */
#ifndef HL_SIM_ENGINE_RTL_SOURCES_H
#define HL_SIM_ENGINE_RTL_SOURCES_H

#include "common/array.h"
#include "models/config/config.h"
#include "sim/engine/rtl_recipe.h"

typedef struct hl_rtl_source {
    char name[64];
    char *text;
} hl_rtl_source;

/*
 * The files are read once and kept in memory, so that what is built is what was hashed. Two of them
 * are Verilator argument files: sources.f lists the RTL and parameters.f holds the configuration.
 */
typedef struct hl_rtl_sources {
    HL_ARRAY(hl_rtl_source) files;
} hl_rtl_sources;

/*
 * Reads the recipe's files and adds the two argument files. Fails as hl_rtl_check does, or if a
 * file cannot be read. The caller frees the sources either way.
 */
hl_status hl_rtl_sources_load(hl_rtl_sources *sources, const hl_rtl_recipe *recipe,
                              const hl_config *config, hl_error *err);

/* A hash of every file's text, starting from `seed`. */
uint64_t hl_rtl_sources_hash(const hl_rtl_sources *sources, uint64_t seed);

/* A hash of the files that a recipe names, which is the same for every configuration. */
hl_status hl_rtl_recipe_hash(const hl_rtl_recipe *recipe, uint64_t *hash, hl_error *err);

/* Writes every file into a folder that exists. */
hl_status hl_rtl_sources_write(const hl_rtl_sources *sources, const char *folder, hl_error *err);

/* Frees what it holds, and zeroes it. */
void hl_rtl_sources_free(hl_rtl_sources *sources);

#endif
