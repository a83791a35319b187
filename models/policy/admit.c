/*
 * Randomized admission: space-saving, but a newcomer gets in with a chance of about step / least.
 * The long tail of cold paths then seldom disturbs the table, while a hot path soon wins a place.
 * Rounding the divisor up to a power of two turns the division into a mask.
 */
#include "models/policy/counting_loop.h"

static inline hl_choice choose(const hl_miss *miss)
{
    uint64_t least = miss->least->count;
    uint64_t mask = least ? UINT64_MAX >> __builtin_clzll(least) : 0;
    return (miss->random & mask) < miss->step ? hl_miss_inherit(miss) : (hl_choice){0};
}

static size_t count(const hl_counting *counting)
{
    return hl_counting_loop(counting, (hl_policy){.choose = choose});
}

const hl_policy hl_admit_policy = {
    .name = "admit",
    .choose = choose,
    .in_rtl = true,
    .count = count,
};
