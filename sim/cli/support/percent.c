/* Accepts plain decimals only: strtod alone would take "nan" and "-1". */
#include "sim/cli/support/percent.h"

#include <stdlib.h>
#include <string.h>

hl_status cli_take_percent(void *double_target, const char *text, hl_error *err)
{
    char *end;
    double percent = strtod(text, &end);
    if (end == text || end != text + strspn(text, "0123456789.") ||
        (strcmp(end, "%") != 0 && (*end || percent > 0)))
        return hl_misuse(err, "'%s' is not a percentage such as 5%% or 0.5%%", text);
    *(double *)double_target = percent;
    return HL_OK;
}

hl_status cli_take_share(void *double_target, const char *text, hl_error *err)
{
    HL_TRY(cli_take_percent(double_target, text, err));
    return *(double *)double_target > 100 ? hl_misuse(err, "cannot be more than 100%%") : HL_OK;
}
