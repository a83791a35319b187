/*
 * The loop in which a sweep spends its time. It does for numbered picks what table.c does for any
 * path; see bulk.h. Each policy has its own copy, with its choice inlined,
 * and that has one for each of the usual numbers of ways.
 */
#ifndef HL_MODELS_POLICY_COUNTING_LOOP_H
#define HL_MODELS_POLICY_COUNTING_LOOP_H

#include "common/hot.h"
#include "models/detector/entry_map.h"
#include "models/detector/picks.h"
#include "models/policy/policy.h"

struct hl_counting {
    hl_entry *entries;
    const hl_entry_map *map;
    uint32_t way_count;
    uint64_t max_count;
    uint64_t tries; /* of the scaler, before these paths */

    const hl_picks *picks;
    const hl_key *keys;       /* by number */
    const uint32_t *numbers;  /* by path, as the picks count them */
    const uint64_t *ended_at; /* likewise */
};

/* Fills in `ways`, to which the result points. */
static HL_HOT hl_miss hl_counting_miss(hl_entry *entries, const hl_entry_place *places,
                                       hl_entry **ways, uint32_t way_count, uint64_t random)
{
    ways[0] = &entries[places[0]];
#pragma GCC unroll 8
    for (uint32_t way = 1; way < way_count; way++)
        ways[way] = &entries[places[way]];
    return (hl_miss){ways, way_count, hl_least_of_ways(ways, way_count), .step = 1,
                     hl_scaler_policy_random(random)};
}

static HL_HOT size_t hl_counting_loop_for(const hl_counting *counting, hl_policy policy,
                                          uint32_t way_count)
{
    /* Copies, since the compiler must assume that any count may be one of these. */
    const hl_counting c = *counting;
    const hl_entry_map map = *c.map;
    const size_t end = c.picks->end, size = (size_t)1 << c.picks->scale;
    size_t block = c.picks->first;
    for (size_t start = block * size - c.picks->tried; block < end; block++, start += size) {
        uint64_t random = hl_picks_random(c.picks, block);
        size_t path = start + (random & (size - 1));
        uint32_t number = c.numbers[path];
        size_t place = map.place_of_key.items[number];
        hl_entry *entry;
        if (!HL_SELDOM(place == HL_KEY_ABSENT)) {
            entry = &c.entries[place];
            if (HL_SELDOM(entry->count - 1 >= c.max_count - 1)) {
                if (entry->count)
                    break;
                entry->since = c.ended_at[path];
            }
            entry->count++;
        } else {
            hl_entry *ways[HL_NUMBERING_MAX_WAYS];
            hl_miss miss = hl_counting_miss(c.entries, &map.ways_of_key[(size_t)number * way_count],
                                            ways, way_count, random);
            if (miss.least->count == c.max_count)
                break;
            hl_choice choice = policy.choose(&miss);
            if (!(entry = choice.entry))
                continue;
            entry->key = c.keys[number];
            entry->count = choice.base + choice.step;
            entry->since = c.ended_at[path];
            hl_entry_map_put(&map, number, (size_t)(entry - c.entries));
        }
        if (policy.used)
            policy.used(entry, c.tries + path + 1);
    }
    return block;
}

/* What a policy's `count` returns. Its choice may inherit no more than the least count. */
static HL_HOT size_t hl_counting_loop(const hl_counting *counting, hl_policy policy)
{
    switch (counting->way_count) {
    case 1:
        return hl_counting_loop_for(counting, policy, 1);
    case 2:
        return hl_counting_loop_for(counting, policy, 2);
    case 4:
        return hl_counting_loop_for(counting, policy, 4);
    case 8:
        return hl_counting_loop_for(counting, policy, 8);
    default:
        return hl_counting_loop_for(counting, policy, counting->way_count);
    }
}

#endif
