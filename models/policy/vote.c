/*
 * Voting: misses add up in a counter of their set, and the one that takes it past the least count
 * gets in. This is `admit` with a count in the place of a random draw, at one more counter per set.
 */
#include "models/policy/counting_loop.h"

static inline hl_choice choose(const hl_miss *miss)
{
    uint64_t *votes = &miss->ways[0]->policy_state, least = miss->least->count;
    bool admitted = *votes >= least || miss->step > least - *votes;
    *votes = admitted ? 0 : *votes + miss->step;
    return admitted ? hl_miss_inherit(miss) : (hl_choice){0};
}

static void halve_votes(hl_entry *entry)
{
    entry->policy_state >>= 1;
}

static uint64_t vote_bits(const hl_config *config)
{
    return (uint64_t)hl_config_sets(config) * config->counter_bits;
}

static size_t count(const hl_counting *counting)
{
    return hl_counting_loop(counting, (hl_policy){.choose = choose});
}

const hl_policy hl_vote_policy = {
    .name = "vote",
    .choose = choose,
    .halved = halve_votes,
    .storage_bits = vote_bits,
    .count = count,
};
