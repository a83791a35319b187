/*
 * Least recently used, as in a cache: a newcomer always gets in, and starts from nothing. A hot
 * path loses its whole count whenever a burst of cold ones sweeps its set.
 */
#include "models/policy/counting_loop.h"

static inline hl_choice choose(const hl_miss *miss)
{
    hl_entry *victim = miss->least;
    for (uint32_t way = 0; miss->least->count && way < miss->way_count; way++)
        if (miss->ways[way]->policy_state < victim->policy_state)
            victim = miss->ways[way];
    return (hl_choice){victim, 0, miss->step};
}

static void note_tick(hl_entry *entry, uint64_t tick)
{
    entry->policy_state = tick;
}

/* Hardware would keep each entry's rank in its set, not a time. */
static uint64_t rank_bits(const hl_config *config)
{
    return (uint64_t)config->entries * hl_bits_for(hl_config_ways(config));
}

static size_t count(const hl_counting *counting)
{
    return hl_counting_loop(counting, (hl_policy){.choose = choose, .used = note_tick});
}

const hl_policy hl_lru_policy = {
    .name = "lru",
    .choose = choose,
    .needs_sets = true,
    .used = note_tick,
    .storage_bits = rank_bits,
    .count = count,
};
