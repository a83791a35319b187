/* A limit with no measure is for paths. Without `function.` or `loop.`, it is for the whole run. */
#include "sim/cli/diff/limits.h"

#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "sim/cli/support/percent.h"

static const char *const scope_names[HL_LIMIT_SCOPES] = {"", "function", "loop"};

static hl_status take_limit(cli_limits *limits, char *text, hl_error *err)
{
    char *percent = strchr(text, '=');
    if (!percent)
        return cli_take_percent(&limits->paths->limit, text, err);
    *percent++ = '\0';
    for (int scope = 0; scope < HL_LIMIT_SCOPES; scope++) {
        for (int measure = 0; measure < HL_MEASURE_COUNT; measure++) {
            hl_phrase name;
            snprintf(name.text, sizeof name.text, "%s%s%s", scope_names[scope], scope ? "." : "",
                     hl_measure_names[measure]);
            if (strcmp(text, name.text) != 0)
                continue;
            hl_measure_limit *limit = &limits->measures->limits[scope][measure];
            limit->is_set = limits->watches_measures = true;
            return cli_take_percent(&limit->percent, percent, err);
        }
    }
    return hl_misuse(err,
                     "'%.40s' is not a measure; give instructions, taken, mispredictions, "
                     "cache_lines or pages, alone or after 'function.' or 'loop.'",
                     text);
}

hl_status cli_take_limits(void *limits_target, const char *text, hl_error *err)
{
    char *copy = strdup(text), *rest = copy;
    hl_status status = copy ? HL_OK : hl_fail_memory(err);
    while (status == HL_OK && rest)
        status = take_limit(limits_target, strsep(&rest, ","), err);
    free(copy);
    return status;
}

hl_status cli_judge_measures(const hl_measure_diff *measures, hl_error *err)
{
    hl_status status = HL_OK;
    for (int scope = 0; scope < HL_LIMIT_SCOPES; scope++) {
        for (int measure = 0; measure < HL_MEASURE_COUNT; measure++) {
            const hl_measure_limit *limit = &measures->limits[scope][measure];
            if (!limit->over)
                continue;
            hl_error earlier = status == HL_OK ? (hl_error){0} : *err;
            status = hl_fail(err, "%s%s%s grew by more than %g%% in %s", earlier.message,
                             status == HL_OK ? "" : "; ", hl_measure_names[measure], limit->percent,
                             scope ? hl_counted(limit->over, scope_names[scope]).text : "all");
        }
    }
    return status;
}
