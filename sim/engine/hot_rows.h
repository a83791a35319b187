/* What a trial's tables say of each of the hottest true loops, and how soon; and of paths. */
#ifndef HL_SIM_ENGINE_HOT_ROWS_H
#define HL_SIM_ENGINE_HOT_ROWS_H

#include "models/score/loop_score.h"
#include "sim/engine/crossings.h"
#include "sim/engine/trial.h"

/* Set the first field, and zero the rest. A rank is a place among the truth's paths or loops. */
typedef struct hl_hot_rows {
    uint64_t threshold;
    size_t paths, loops;                /* how many rows */
    HL_ARRAY(hl_loop_verdict) verdicts; /* by point, and then by rank */
    HL_ARRAY(hl_crossing) crossings;    /* the paths', and then those of the loops that are named */
    hl_estimate_log log;
} hl_hot_rows;

/* For a trial whose first point is the model, so configured. It spares hl_hot_rows_time a run. */
hl_observer hl_hot_rows_observer(hl_hot_rows *rows, const hl_config *config);

/* Takes the `top` heaviest, or all for 0, and the trial's first `points`. It must have details. */
hl_status hl_hot_rows_judge(hl_hot_rows *rows, const hl_trial *trial, size_t points,
                            const hl_loop_truth *truth, uint64_t top, hl_error *err);

/* Then finds the crossings, if the first point is this configuration. May read the trace. */
hl_status hl_hot_rows_time(hl_hot_rows *rows, const hl_trial *trial, const hl_loop_truth *truth,
                           const hl_config *config, hl_reader *reader, hl_error *err);

static inline const hl_loop_verdict *hl_hot_rows_verdict(const hl_hot_rows *rows, size_t point,
                                                         size_t rank)
{
    return &rows->verdicts.items[point * rows->loops + rank];
}

/* Both are NULL if it never crossed the threshold, or the rows were not timed. */
const hl_crossing *hl_hot_rows_path_crossing(const hl_hot_rows *rows, size_t rank);
const hl_crossing *hl_hot_rows_loop_crossing(const hl_hot_rows *rows, size_t rank);

void hl_hot_rows_free(hl_hot_rows *rows);

#endif
