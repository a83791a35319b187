/*
 * Misra and Gries's frequent items: a miss in a full set cancels as much from every entry as from
 * itself, and what is left of it gets in. An estimate errs only downwards.
 */
#include "models/policy/policy.h"

static hl_choice choose(const hl_miss *miss)
{
    uint64_t cancelled = miss->step < miss->least->count ? miss->step : miss->least->count;
    for (uint32_t way = 0; way < miss->way_count; way++)
        miss->ways[way]->count -= cancelled;
    uint64_t left = miss->step - cancelled;
    return (hl_choice){left ? miss->least : NULL, 0, left};
}

const hl_policy hl_misra_gries_policy = {
    .name = "misra-gries",
    .choose = choose,
    .lowers_counts = true,
};
