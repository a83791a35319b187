/*
 * Misra and Gries's frequent items: a miss in a full set cancels as much from every entry as from
 * itself, and what is left of it gets in. An estimate errs only downwards.
 */
#include "models/policy/counting_loop.h"

static inline hl_choice choose(const hl_miss *miss)
{
    uint64_t cancelled = miss->step < miss->least->count ? miss->step : miss->least->count;
#pragma GCC unroll 8
    for (uint32_t way = 0; way < miss->way_count; way++)
        miss->ways[way]->count -= cancelled;
    uint64_t left = miss->step - cancelled;
    return (hl_choice){left ? miss->least : NULL, 0, left};
}

static size_t count(const hl_counting *counting)
{
    return hl_counting_loop(counting, (hl_policy){.choose = choose});
}

const hl_policy hl_misra_gries_policy = {
    .name = "misra-gries",
    .choose = choose,
    .lowers_counts = true,
    .count = count,
};
