/*
 * Tries detectors on the intervals that SimPoint chose, each with empty tables and its own warm-up,
 * and takes the weighted means. docs/simpoint.md says what those estimate.
 */
#ifndef HL_SIM_ENGINE_WEIGHTED_TRIAL_H
#define HL_SIM_ENGINE_WEIGHTED_TRIAL_H

#include "sim/engine/trial.h"
#include "traces/import/simpoints.h"

typedef struct hl_weighted_request {
    const hl_simpoint_files *files;
    hl_window window; /* that was cut into intervals */

    /*
     * `scoring.interval` is their length. `reader` is of the trace, but is not read. Of `loops`
     * only the symbols are used. `keep_details` is ignored.
     */
    hl_trial_request trial;
    bool must_agree; /* fail if the first two points end any interval with different tables */
} hl_weighted_request;

typedef struct hl_weighted_trial {
    hl_trial means; /* has no profile; each outcome's `intervals` are those of the chosen ones */
    hl_simpoints chosen;
    uint64_t interval_count; /* of the whole window */
} hl_weighted_trial;

/* Fails as hl_trial_run does, and for SimPoint's files. The caller frees the result either way. */
hl_status hl_weighted_trial_run(hl_weighted_trial *result, const hl_weighted_request *request,
                                hl_error *err);

void hl_weighted_trial_free(hl_weighted_trial *result); /* accepts a zeroed one */

#endif
