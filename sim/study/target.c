/* Orders candidates: first by the limits that they keep, then by what was asked for. */
#include "sim/study/target.h"

#include <math.h>

static bool fits(const hl_target *target, const hl_candidate *candidate)
{
    return !target->max_bits || candidate->bits <= target->max_bits;
}

static bool is_clean(const hl_candidate *candidate)
{
    return candidate->aliased < HL_MOST_ALIASED;
}

bool hl_target_is_met(const hl_target *target, const hl_candidate *candidate)
{
    return fits(target, candidate) && is_clean(candidate) && candidate->overlap >= target->overlap;
}

double hl_target_merit(const hl_candidate *candidate)
{
    return candidate->overlap - 50 * fmax(0, candidate->aliased - 0.95 * HL_MOST_ALIASED);
}

bool hl_target_prefers(const hl_target *target, const hl_candidate *a, const hl_candidate *b)
{
    bool met = hl_target_is_met(target, a);
    if (met != hl_target_is_met(target, b))
        return met;
    if (!fits(target, a) || !fits(target, b))
        return a->bits < b->bits;
    if (is_clean(a) != is_clean(b))
        return is_clean(a);
    if (!is_clean(a))
        return hl_target_merit(a) > hl_target_merit(b);
    bool by_bits = met && target->overlap > 0 ? a->bits != b->bits : a->overlap == b->overlap;
    return by_bits ? a->bits < b->bits : a->overlap > b->overlap;
}
