/* What came of running one point on one trace. */
#ifndef HL_SIM_ENGINE_OUTCOME_H
#define HL_SIM_ENGINE_OUTCOME_H

#include "common/array.h"
#include "models/naming/naming.h"
#include "models/score/score.h"

typedef struct hl_interval {
    uint64_t start, end; /* instructions from the start of the window */
    hl_scores scores;
} hl_interval;

typedef struct hl_outcome {
    char *failure; /* why this point failed, or NULL. If set, only `status` is valid. */
    hl_status status;
    hl_scores scores;
    HL_ARRAY(hl_interval) intervals; /* those in which a path ran */
    uint64_t storage_bits, cycles, dropped;
    uint64_t distinct_paths; /* that the detector was meant to count */
    bool never_filled;       /* there were fewer of those than entries */

    /* Only if the trial was asked to keep_details. They are valid until it is freed. */
    const hl_truth *truth;
    hl_detection detection;
    hl_score score;
    hl_naming naming; /* if it was also given `loops` */
} hl_outcome;

#endif
