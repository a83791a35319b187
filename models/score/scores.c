/* Results are stored under these names: add scores, but never rename one. */
#include "models/score/scores.h"

#include <string.h>

#define KIND(type, name, unit, less_is_better)                                                     \
    {#name, offsetof(type, name), HL_SCORE_##unit, less_is_better},

const hl_score_kind hl_score_kinds[] = {HL_EACH_SCORE(KIND, hl_scores){0}};

double hl_score_value(const hl_score_kind *kind, const hl_scores *scores)
{
    double value;
    memcpy(&value, (const char *)scores + kind->offset, sizeof value);
    return value;
}

void hl_score_set(const hl_score_kind *kind, hl_scores *scores, double value)
{
    memcpy((char *)scores + kind->offset, &value, sizeof value);
}
