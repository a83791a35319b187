/*
 * Points that can share an instance of an engine, such as models with the same front end, are a
 * family. Sharing saves work, but an instance runs on one core. So a family is split into groups no
 * larger than an even share of all the points: on 4 cores, families of 60 and 20 make 3 groups and
 * 1.
 *
 * Points of one kindred stay together, since the model runs them as one for as long as it can.
 */
#include "sim/engine/point_groups.h"

#include <stdlib.h>
#include <string.h>

#include "models/detector/back_end.h"

typedef struct family {
    const hl_point *first;
    size_t size;
    HL_ARRAY(hl_config) kindreds;
    hl_index index; /* of those */
    size_t first_group, group_count;
} family;

typedef HL_ARRAY(family) families;

static bool belongs(const family *f, const hl_point *point)
{
    const hl_engine *engine = point->engine;
    return f->first && f->first->engine == engine && engine->shares &&
           engine->shares(&f->first->config, &point->config);
}

static bool number_kindred(family *f, const hl_config *config, size_t *number)
{
    hl_config kindred = f->first ? hl_back_end_kindred(config) : *config;
    uint32_t words[HL_KEY_COUNT], known;
    memcpy(words, &kindred, sizeof words);
    uint64_t hash = 0;
    for (size_t i = 0; i < HL_KEY_COUNT; i++)
        hash = hl_hash(hash, words[i]);
    for (hl_probe probe = hl_index_probe(&f->index, hash); hl_probe_next(&probe, &known);) {
        *number = known;
        if (memcmp(&f->kindreds.items[known], &kindred, sizeof kindred) == 0)
            return true;
    }
    *number = f->kindreds.count;
    return hl_array_push(&f->kindreds, kindred) && hl_index_add(&f->index, hash, *number);
}

/*
 * Leaves in each point's location the numbers of its family and its kindred. A point that its
 * engine refuses gets a family with no `first`, which no other can join.
 */
static bool find_families(hl_point_groups *groups, families *found, const hl_point *points,
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hl_error ignored;
        bool fit = hl_engine_check(points[i].engine, &points[i].config, &ignored) == HL_OK;
        size_t f = fit ? 0 : found->count;
        while (f < found->count && !belongs(&found->items[f], &points[i]))
            f++;
        if (f == found->count && !hl_array_push(found, (family){.first = fit ? &points[i] : NULL}))
            return false;
        found->items[f].size++;
        groups->locations[i].group = f;
        if (!number_kindred(&found->items[f], &points[i].config, &groups->locations[i].index))
            return false;
    }
    return true;
}

/*
 * Deals in rotation, but starts each round elsewhere, by the sum of the digits: 0 1 1 0 1 0 0 1 for
 * two groups. Plain rotation would fall in step with a grid, and give one group all of a costly
 * policy.
 */
static size_t deal(size_t number, size_t groups)
{
    size_t sum = 0;
    for (; groups > 1 && number; number /= groups)
        sum += number % groups;
    return sum % groups;
}

static bool assign_group(hl_point_groups *groups, const family *f, const hl_point *point,
                         hl_point_location *out)
{
    out->group = f->first_group + deal(out->index, f->group_count);
    hl_point_group *group = &groups->all.items[out->group];
    out->index = group->configs.count;
    group->engine = point->engine;
    group->status = hl_engine_check(point->engine, &point->config, &group->err);
    return hl_array_push(&group->configs, point->config);
}

hl_status hl_point_groups_plan(hl_point_groups *groups, const hl_point *points, size_t count,
                               unsigned jobs, hl_error *err)
{
    families found = {0};
    groups->locations = calloc(count + 1, sizeof *groups->locations);
    bool ok = groups->locations && find_families(groups, &found, points, count);
    size_t share = (count + jobs - 1) / jobs;
    for (size_t f = 0; ok && f < found.count; f++) {
        family *each = &found.items[f];
        each->first_group = groups->all.count;
        each->group_count = (each->size + share - 1) / share;
        if (each->first && each->first->engine->is_undivided)
            each->group_count = 1;
        if (each->group_count > each->kindreds.count)
            each->group_count = each->kindreds.count;
        ok = hl_array_extend(&groups->all, each->first_group + each->group_count);
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = assign_group(groups, &found.items[groups->locations[i].group], &points[i],
                          &groups->locations[i]);
    for (size_t f = 0; f < found.count; f++) {
        free(found.items[f].kindreds.items);
        hl_index_free(&found.items[f].index);
    }
    for (size_t i = 0; i < groups->all.count; i++)
        groups->all.items[i].has_second_core = 2 * groups->all.count <= jobs;
    free(found.items);
    return ok ? HL_OK : hl_fail_memory(err);
}

void hl_point_group_start(hl_point_group *group, hl_notify *notify)
{
    if (group->status == HL_OK)
        group->status = group->engine->create(&group->instance, group->engine, group->configs.items,
                                              group->configs.count, notify, &group->err);
    if (group->status == HL_OK && group->has_second_core && group->engine->allow_second_core)
        group->engine->allow_second_core(group->instance);
}

void hl_point_groups_watch_first(const hl_point_groups *groups, hl_observer observer)
{
    const hl_point_group *group = &groups->all.items[groups->locations[0].group];
    if (group->status == HL_OK && group->engine->watch)
        group->engine->watch(group->instance, observer);
}

void hl_point_group_add(hl_point_group *group, const hl_batch *batches, size_t count)
{
    for (size_t i = 0; i < count && group->status == HL_OK; i++)
        group->status = group->engine->add(group->instance, &batches[i], &group->err);
}

hl_status hl_point_groups_read(const hl_point_groups *groups, size_t point, hl_detection *detection,
                               hl_error *err)
{
    hl_point_location where = groups->locations[point];
    const hl_point_group *group = &groups->all.items[where.group];
    if (group->status == HL_OK)
        return group->engine->read(group->instance, where.index, detection, err);
    *err = group->err;
    return group->status;
}

void hl_point_groups_free(hl_point_groups *groups)
{
    for (size_t i = 0; i < groups->all.count; i++) {
        hl_point_group *group = &groups->all.items[i];
        if (group->instance)
            group->engine->free(group->instance);
        free(group->configs.items);
    }
    free(groups->all.items);
    free(groups->locations);
}
