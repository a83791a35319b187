/*
 * Space-saving: a newcomer always gets in, and takes over its victim's count. No weight is ever
 * lost, so an estimate errs only upwards, and by no more than the least count in its set.
 */
#include "models/policy/counting_loop.h"

static size_t count(const hl_counting *counting)
{
    return hl_counting_loop(counting, (hl_policy){.choose = hl_miss_inherit});
}

const hl_policy hl_space_saving_policy = {
    .name = "space-saving",
    .choose = hl_miss_inherit,
    .in_rtl = true,
    .count = count,
};
