/* A library that is loaded a million times is one module with a million times. */
#include "traces/format/modules.h"

#include <stdlib.h>
#include <string.h>

#include "common/search.h"

bool hl_file_id_equal(const hl_file_id *a, const hl_file_id *b)
{
    return a->kind == b->kind && a->size == b->size && memcmp(a->bytes, b->bytes, a->size) == 0;
}

/* Whether an address that both hold means the same in each. */
static bool same_code(const hl_module *a, const hl_module *b)
{
    return strcmp(a->path, b->path) == 0 && hl_file_id_equal(&a->id, &b->id) &&
           (!*a->path || a->start - a->offset == b->start - b->offset);
}

typedef struct neighbours {
    hl_mapped_module *twin; /* the very same mapping */
    uint32_t layer;         /* what a new one would get */
    bool other_code;
} neighbours;

static neighbours survey(hl_module_map *map, const hl_module *module)
{
    neighbours found = {0};
    for (size_t i = 0; i < map->modules.count; i++) {
        hl_mapped_module *old = &map->modules.items[i];
        if (old->module.end <= module->start || module->end <= old->module.start)
            continue;
        bool same = same_code(&old->module, module);
        if (same && old->module.start == module->start && old->module.end == module->end)
            found.twin = old;
        if (found.layer < old->layer + !same)
            found.layer = old->layer + !same;
        found.other_code |= !same;
    }
    return found;
}

static hl_mapped_module *append(hl_module_map *map, const hl_module *module, uint32_t layer)
{
    char *path = strdup(module->path);
    hl_mapped_module added = {.module = *module, .layer = layer};
    added.module.path = path;
    if (path && hl_array_reserve(&added.times, 1) && hl_array_push(&map->modules, added))
        return &map->modules.items[map->modules.count - 1];
    free(added.times.items);
    free(path);
    return NULL;
}

hl_status hl_module_map_add(hl_module_map *map, const hl_module *module, uint64_t time,
                            hl_error *err)
{
    if (time < map->latest || module->start >= module->end)
        return hl_fail(err, "a module is empty or out of order");
    neighbours found = survey(map, module);
    if (!found.twin && map->modules.count == HL_MAX_MODULES)
        return hl_fail(err, "more than %d different executable mappings", HL_MAX_MODULES);
    hl_mapped_module *mapped = found.twin ? found.twin : append(map, module, found.layer);
    if (!mapped || !hl_array_push(&mapped->times, time) ||
        (found.other_code && !hl_array_push(&map->overlays, time)))
        return hl_fail_memory(err);
    map->latest = time;
    return HL_OK;
}

typedef struct mapping {
    uint64_t time;
    size_t module;
} mapping;

static int earliest_first(const void *left, const void *right)
{
    const mapping *a = left, *b = right;
    return a->time != b->time ? hl_compare(a->time, b->time) : hl_compare(a->module, b->module);
}

hl_status hl_module_map_append(hl_module_map *map, const hl_module_map *later, uint64_t delay,
                               hl_error *err)
{
    HL_ARRAY(mapping) all = {0};
    bool fits = hl_array_reserve(&all, 1);
    for (size_t i = 0; i < later->modules.count; i++)
        for (size_t j = 0; fits && j < later->modules.items[i].times.count; j++)
            fits = hl_array_push(&all, (mapping){later->modules.items[i].times.items[j], i});
    if (fits)
        qsort(all.items, all.count, sizeof(mapping), earliest_first);
    hl_status status = fits ? HL_OK : hl_fail_memory(err);
    for (size_t i = 0; status == HL_OK && i < all.count; i++)
        status = hl_module_map_add(map, &later->modules.items[all.items[i].module].module,
                                   hl_most(map->latest, delay + all.items[i].time), err);
    free(all.items);
    return status;
}

const hl_mapped_module *hl_module_map_find(const hl_module_map *map, uint64_t address,
                                           uint64_t time)
{
    const hl_mapped_module *best = NULL;
    bool mapped = false;
    uint64_t since = 0;
    for (size_t i = 0; i < map->modules.count; i++) {
        const hl_mapped_module *each = &map->modules.items[i];
        if (address < each->module.start || address >= each->module.end)
            continue;
        size_t count = hl_array_count_up_to(&each->times, time);
        if (count && (!mapped || each->times.items[count - 1] >= since)) {
            since = each->times.items[count - 1];
            mapped = true;
            best = each;
        } else if (!best) {
            best = each;
        }
    }
    return best;
}

size_t hl_module_map_epoch(const hl_module_map *map, uint64_t time)
{
    return hl_array_count_up_to(&map->overlays, time);
}

void hl_module_map_free(hl_module_map *map)
{
    for (size_t i = 0; i < map->modules.count; i++) {
        free((char *)map->modules.items[i].module.path);
        free(map->modules.items[i].times.items);
    }
    free(map->modules.items);
    free(map->overlays.items);
    *map = (hl_module_map){0};
}
