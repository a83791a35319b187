/* Orders candidates: first by the limits that they keep, then by what was asked for. */
#include "sim/study/tune_target.h"

#include <math.h>

static bool fits(const hl_tune_target *target, const hl_candidate *candidate)
{
    return !target->max_bits || candidate->bits <= target->max_bits;
}

static bool aliases_little(const hl_candidate *candidate)
{
    return candidate->aliased < HL_MOST_ALIASED;
}

bool hl_tune_target_is_met(const hl_tune_target *target, const hl_candidate *candidate)
{
    return fits(target, candidate) && aliases_little(candidate) &&
           candidate->overlap >= target->overlap;
}

double hl_candidate_merit(const hl_candidate *candidate)
{
    return candidate->overlap - 50 * fmax(0, candidate->aliased - 0.95 * HL_MOST_ALIASED);
}

bool hl_tune_target_prefers(const hl_tune_target *target, const hl_candidate *a,
                            const hl_candidate *b)
{
    bool met = hl_tune_target_is_met(target, a);
    if (met != hl_tune_target_is_met(target, b))
        return met;
    if (!fits(target, a) || !fits(target, b))
        return a->bits < b->bits;
    if (aliases_little(a) != aliases_little(b))
        return aliases_little(a);
    if (!aliases_little(a))
        return hl_candidate_merit(a) > hl_candidate_merit(b);
    bool by_bits = met && target->overlap > 0 ? a->bits != b->bits : a->overlap == b->overlap;
    return by_bits ? a->bits < b->bits : a->overlap > b->overlap;
}
