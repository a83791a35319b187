/* Gathers the RTL and the harness that ship beside the program. */
#include "sim/engine/rtl_sources.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "common/locate.h"
#include "common/path.h"
#include "models/config/keys.h"
#include "sim/engine/rtl_limits.h"

/* Takes over `text`, even on failure. */
static hl_status keep(hl_rtl_sources *sources, const char *name, char *text, hl_error *err)
{
    hl_rtl_source file = {.text = text};
    snprintf(file.name, sizeof file.name, "%s", name);
    if (hl_array_push(&sources->files, file))
        return HL_OK;
    free(text);
    return hl_fail_memory(err);
}

static hl_status read_resource(char **text, const char *resource, hl_error *err)
{
    char path[PATH_MAX];
    HL_TRY(hl_locate_resource(resource, path, err));
    FILE *stream = fopen(path, "re");
    if (!stream)
        return hl_fail_errno(err, "%s", path);
    size_t size = 0;
    *text = NULL;
    bool whole = getdelim(text, &size, '\0', stream) > 0 && feof(stream);
    fclose(stream);
    if (whole)
        return HL_OK;
    free(*text);
    return hl_fail(err, "%s: not a source file; run make", path);
}

static hl_status load(hl_rtl_sources *sources, const char *resource, hl_error *err)
{
    char *text;
    HL_TRY(read_resource(&text, resource, err));
    return keep(sources, basename(resource), text, err);
}

/* The names in a list are relative to its folder. */
static hl_status load_listed(hl_rtl_sources *sources, const char *list, hl_error *err)
{
    char *text, name[64], resource[PATH_MAX];
    HL_TRY(read_resource(&text, list, err));
    hl_status status = HL_OK;
    const char *rest = text;
    for (int used; status == HL_OK && sscanf(rest, "%63s%n", name, &used) == 1; rest += used) {
        snprintf(resource, sizeof resource, "%.*s%s", (int)(basename(list) - list), list, name);
        status = load(sources, resource, err);
    }
    free(text);
    return status;
}

static hl_status load_recipe(hl_rtl_sources *sources, const hl_rtl_recipe *recipe, hl_error *err)
{
    for (const char *const *file = recipe->files; *file; file++)
        HL_TRY((fnmatch("*.f", *file, 0) == 0 ? load_listed : load)(sources, *file, err));
    return HL_OK;
}

static hl_status add_source_list(hl_rtl_sources *sources, hl_error *err)
{
    char *text = calloc(sources->files.count + 1, sizeof sources->files.items->name), *end = text;
    if (!text)
        return hl_fail_memory(err);
    for (size_t i = 0; i < sources->files.count; i++)
        if (fnmatch("*.sv", sources->files.items[i].name, 0) == 0)
            end += sprintf(end, "%s\n", sources->files.items[i].name);
    return keep(sources, "sources.f", text, err);
}

static hl_status add_parameters(hl_rtl_sources *sources, const hl_config *config, hl_error *err)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return hl_fail_memory(err);
    fputs("-GPcBits=64\n", stream); /* as wide as a trace's addresses */
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        if (key->parameter)
            fprintf(stream, "-G%s=32'sd%u\n", key->parameter, hl_config_key_value(key, config));
    if (fclose(stream) == 0)
        return keep(sources, "parameters.f", text, err);
    free(text);
    return hl_fail_memory(err);
}

hl_status hl_rtl_sources_load(hl_rtl_sources *sources, const hl_rtl_recipe *recipe,
                              const hl_config *config, hl_error *err)
{
    *sources = (hl_rtl_sources){0};
    HL_TRY(hl_rtl_check(config, err));
    HL_TRY(load_recipe(sources, recipe, err));
    HL_TRY(add_source_list(sources, err));
    hl_config explicit_ways = *config;
    explicit_ways.ways = hl_config_ways(config);
    return add_parameters(sources, &explicit_ways, err);
}

uint64_t hl_rtl_sources_hash(const hl_rtl_sources *sources, uint64_t seed)
{
    for (size_t i = 0; i < sources->files.count; i++)
        seed = XXH64(sources->files.items[i].text, strlen(sources->files.items[i].text), seed);
    return seed;
}

hl_status hl_rtl_recipe_hash(const hl_rtl_recipe *recipe, uint64_t *hash, hl_error *err)
{
    hl_rtl_sources sources = {0};
    hl_status status = load_recipe(&sources, recipe, err);
    *hash = hl_rtl_sources_hash(&sources, 0);
    hl_rtl_sources_free(&sources);
    return status;
}

hl_status hl_rtl_sources_write(const hl_rtl_sources *sources, const char *folder, hl_error *err)
{
    for (size_t i = 0; i < sources->files.count; i++) {
        char path[PATH_MAX];
        HL_TRY(hl_path_join(path, folder, sources->files.items[i].name, err));
        FILE *stream = fopen(path, "we");
        if (!stream)
            return hl_fail_errno(err, "%s", path);
        bool written = fputs(sources->files.items[i].text, stream) >= 0;
        if (fclose(stream) != 0 || !written)
            return hl_fail_errno(err, "%s", path);
    }
    return HL_OK;
}

void hl_rtl_sources_free(hl_rtl_sources *sources)
{
    for (size_t i = 0; i < sources->files.count; i++)
        free(sources->files.items[i].text);
    free(sources->files.items);
    *sources = (hl_rtl_sources){0};
}
