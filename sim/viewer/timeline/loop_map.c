/*
 * An iteration never goes below its head. So a path from one head to another belongs to the lower
 * of the two, or to a lower one still, if the commonest paths lead from there round to that.
 */
#include "sim/viewer/timeline/loop_map.h"

#include <stdlib.h>

enum {
    LONGEST_ROUND = 16 /* paths */
};

/* A head's commonest path to another head. */
struct hl_way_on {
    uint64_t target, count;
    uint64_t lowest; /* the lowest head of the round that such paths make through it; or itself */
};

static uint64_t target_of(const hl_profile *profile, const hl_path *path)
{
    return hl_profile_step(profile, path, path->length - 1)->next;
}

static const struct hl_way_on *way_from(const hl_loop_map *map, uint64_t head)
{
    uint32_t number;
    return hl_numbering_find(&map->heads, (hl_triple){head, 0, 0}, &number)
               ? &map->ways.items[number]
               : NULL;
}

static uint64_t lower(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t lowest_of_round(const hl_loop_map *map, uint64_t head)
{
    uint64_t lowest = head;
    const struct hl_way_on *way = way_from(map, head);
    for (int i = 0; way && i < LONGEST_ROUND; i++, way = way_from(map, way->target)) {
        if (way->target == head)
            return lowest;
        lowest = lower(lowest, way->target);
    }
    return head;
}

hl_status hl_loop_map_learn(hl_loop_map *map, const hl_profile *profile, hl_error *err)
{
    size_t count;
    const hl_path *paths = hl_profile_paths(profile, &count);
    for (size_t i = 0; i < count; i++) {
        uint32_t number;
        if (paths[i].closed)
            continue;
        if (!hl_numbering_get(&map->heads, (hl_triple){paths[i].head, 0, 0}, &number) ||
            !hl_array_extend(&map->ways, (size_t)number + 1))
            return hl_fail_memory(err);
        if (paths[i].count > map->ways.items[number].count)
            map->ways.items[number] =
                (struct hl_way_on){target_of(profile, &paths[i]), paths[i].count, 0};
    }
    for (size_t i = 0; i < map->ways.count; i++)
        map->ways.items[i].lowest = lowest_of_round(map, map->heads.keys.items[i].a);
    return HL_OK;
}

static uint64_t lowest_around(const hl_loop_map *map, uint64_t head)
{
    const struct hl_way_on *way = way_from(map, head);
    return way ? way->lowest : head;
}

uint64_t hl_loop_map_find(const hl_loop_map *map, const hl_profile *profile, const hl_path *path)
{
    if (path->closed)
        return path->head;
    return lower(lowest_around(map, path->head), lowest_around(map, target_of(profile, path)));
}

void hl_loop_map_free(hl_loop_map *map)
{
    hl_numbering_free(&map->heads);
    free(map->ways.items);
}
