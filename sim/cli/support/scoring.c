/* Gives each score the JSON type of its unit. */
#include "sim/cli/support/scoring.h"

#include <math.h>

#include "sim/cli/support/table.h"

json_t *cli_json_score(const hl_score_kind *kind, double value)
{
    if (isnan(value))
        return json_null();
    if (kind->unit == HL_SCORE_FLAG)
        return json_boolean(value > 0);
    return kind->unit == HL_SCORE_RATIO ? json_real(value) : cli_json_count((uint64_t)value);
}

json_t *cli_json_scores(const hl_scores *scores)
{
    json_t *object = json_object();
    for (const hl_score_kind *kind = hl_score_kinds; kind->name; kind++)
        json_object_set_new(object, kind->name, cli_json_score(kind, hl_score_value(kind, scores)));
    return object;
}
