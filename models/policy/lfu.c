/*
 * Least frequently used: a newcomer always gets in, and starts from nothing. Estimates never
 * include another path's weight, but paths that take turns in the last way never build up a count.
 */
#include "models/policy/policy.h"

const hl_policy hl_lfu_policy = {
    .name = "lfu",
    .inherits = false,
};
