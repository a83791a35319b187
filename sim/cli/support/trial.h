/* A trial's results as JSON. docs/commands/detect.md lists the keys. */
#ifndef HL_SIM_CLI_SUPPORT_TRIAL_H
#define HL_SIM_CLI_SUPPORT_TRIAL_H

#include "sim/cli/support/trace.h"
#include "sim/trial/trial.h"

/* `paths` gets the `top` heaviest true paths, or all if that is 0. */
json_t *cli_trial_document(const cli_trace *trace, const hl_config *config, const hl_trial *trial,
                           uint64_t top);

/* An engine's scores, cycles and drops. */
json_t *cli_trial_scores(const hl_trial_result *result);

#endif
