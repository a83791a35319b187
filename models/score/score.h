/* How close a detector's table comes to the truth. docs/detector.md defines the scores. */
#ifndef HL_MODELS_SCORE_SCORE_H
#define HL_MODELS_SCORE_SCORE_H

#include "models/detector/detection.h"
#include "models/score/truth.h"

enum {
    HL_TOP_PATHS = 16 /* how many `top_weight` looks at */
};

/* An entry in use, and the true path that it stands for. */
typedef struct hl_credit {
    size_t entry; /* its place in the table */
    hl_key key;
    uint64_t estimate;
    const hl_true_path *path; /* NULL if no path has this key, or another entry has it too */
} hl_credit;

/* Each score lies between 0 and 1. All are 0 if the trace has no paths. */
typedef struct hl_score {
    double overlap, ceiling, top_weight, aliased;
    hl_credit *credits; /* highest estimate first, then by place */
    size_t credit_count;
    uint64_t *estimates; /* for each of the truth's paths; 0 if it has no entry */
} hl_score;

/* The score points into the truth, but not into the detection. */
hl_status hl_score_compute(hl_score *score, const hl_truth *truth, const hl_detection *detection,
                           hl_error *err);

void hl_score_free(hl_score *score); /* accepts a zeroed one */

#endif
