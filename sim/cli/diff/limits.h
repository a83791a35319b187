/* --fail-over: its forms, and what it says of measures that grew by too much. */
#ifndef HL_SIM_CLI_DIFF_LIMITS_H
#define HL_SIM_CLI_DIFF_LIMITS_H

#include "sim/report/diff.h"
#include "sim/report/measure_diff.h"

/* Where the option puts its limits. */
typedef struct cli_limits {
    hl_diff_request *paths;
    hl_measure_diff *measures;
    bool watches_measures;
} cli_limits;

/* Takes "5%", "taken=5%" or "loop.taken=5%", or several between commas. */
hl_status cli_take_limits(void *limits_target, const char *text, hl_error *err);

/* Fails, naming each limit that was passed, if any was. */
hl_status cli_judge_measures(const hl_measure_diff *measures, hl_error *err);

#endif
