/* Orders candidates: first by the limits that they keep, then by what was asked for. */
#include "sim/study/tune_target.h"

#include <math.h>

static bool fits(const hl_tune_target *target, const hl_candidate *candidate)
{
    return !target->max_bits || candidate->bits <= target->max_bits;
}

bool hl_tune_target_allows_draining(const hl_tune_target *target, const hl_candidate *candidate)
{
    return candidate->drain_rate <= (double)target->max_drain_rate;
}

/* The limits that only a simulation can check. */
static bool keeps_limits(const hl_tune_target *target, const hl_candidate *candidate)
{
    return candidate->aliased < HL_MOST_ALIASED &&
           hl_tune_target_allows_draining(target, candidate);
}

bool hl_tune_target_is_met(const hl_tune_target *target, const hl_candidate *candidate)
{
    return fits(target, candidate) && keeps_limits(target, candidate) &&
           candidate->overlap >= target->overlap;
}

double hl_candidate_merit(const hl_tune_target *target, const hl_candidate *candidate)
{
    double drained =
        target->max_drain_rate ? candidate->drain_rate / (double)target->max_drain_rate : 0;
    return candidate->overlap - 50 * fmax(0, candidate->aliased - 0.95 * HL_MOST_ALIASED) -
           0.5 * fmax(0, drained - 0.95);
}

bool hl_tune_target_prefers(const hl_tune_target *target, const hl_candidate *a,
                            const hl_candidate *b)
{
    bool met = hl_tune_target_is_met(target, a);
    if (met != hl_tune_target_is_met(target, b))
        return met;
    if (!fits(target, a) || !fits(target, b))
        return a->bits < b->bits;
    if (keeps_limits(target, a) != keeps_limits(target, b))
        return keeps_limits(target, a);
    if (!keeps_limits(target, a))
        return hl_candidate_merit(target, a) > hl_candidate_merit(target, b);
    bool by_bits = met && target->overlap > 0 ? a->bits != b->bits : a->overlap == b->overlap;
    return by_bits ? a->bits < b->bits : a->overlap > b->overlap;
}
