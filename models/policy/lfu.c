/*
 * Least frequently used: a newcomer always gets in, and starts from nothing. Estimates never
 * include another path's weight, but paths that take turns in the last way never build up a count.
 */
#include "models/policy/counting_loop.h"

static inline hl_choice choose(const hl_miss *miss)
{
    return (hl_choice){miss->least, 0, miss->step};
}

static size_t count(const hl_counting *counting)
{
    return hl_counting_loop(counting, (hl_policy){.choose = choose});
}

const hl_policy hl_lfu_policy = {
    .name = "lfu",
    .choose = choose,
    .in_rtl = true,
    .count = count,
};
