/* Results are stored under these names: add scores, but never rename one. */
#include "models/score/scores.h"

#include <string.h>

#define SCORE(field) .name = #field, .offset = offsetof(hl_scores, field)

const hl_score_kind hl_score_kinds[] = {
    {SCORE(overlap)},
    {SCORE(ceiling)},
    {SCORE(top_weight)},
    {SCORE(aliased), .less_is_better = true},
    {SCORE(precision)},
    {SCORE(recall)},
    {SCORE(top_five_in_order), .unit = HL_SCORE_FLAG},
    {SCORE(count_error), .less_is_better = true},
    {SCORE(latency), .unit = HL_SCORE_INSTRUCTIONS, .less_is_better = true},
    {0},
};

double hl_score_value(const hl_score_kind *kind, const hl_scores *scores)
{
    double value;
    memcpy(&value, (const char *)scores + kind->offset, sizeof value);
    return value;
}
