/*
 * Randomized admission: space-saving, but a newcomer gets in with a chance of about step / least.
 * The long tail of cold paths then seldom disturbs the table, while a hot path soon wins a place.
 * Rounding the divisor up to a power of two turns the division into a mask.
 */
#include "models/policy/policy.h"

static bool wins_lottery(const hl_miss *miss)
{
    uint64_t mask = miss->least ? UINT64_MAX >> __builtin_clzll(miss->least) : 0;
    return (miss->random & mask) < miss->step;
}

const hl_policy hl_admit_policy = {
    .name = "admit",
    .admits = wins_lottery,
    .inherits = true,
};
