/* How close a detector's table comes to the truth. docs/scores.md defines the scores. */
#ifndef HL_MODELS_SCORE_SCORE_H
#define HL_MODELS_SCORE_SCORE_H

#include "models/detector/detection.h"
#include "models/score/scores.h"
#include "models/score/truth.h"

/* An entry in use, and the true path that it stands for. */
typedef struct hl_credit {
    size_t entry; /* its place in the table */
    hl_key key;
    uint64_t estimate, since;
    const hl_true_path *path; /* NULL if no path has this key, or another entry has it too */
} hl_credit;

/* All values are 0 if the trace has no paths. */
typedef struct hl_score {
    hl_scores values;
    hl_credit *credits; /* highest estimate first, then by place */
    size_t credit_count;
    uint64_t *estimates; /* for each of the truth's paths; 0 if it has no entry */
} hl_score;

typedef struct hl_score_options {
    uint64_t top_k; /* how many paths are hot; at least 1 */
    bool by_shares; /* the table has seen more than the truth, so only its proportions count */
} hl_score_options;

/*
 * Scores a table. The caller frees the score, which is zeroed if memory runs out. It points into
 * the truth, which must outlive it, but not into the detection.
 */
hl_status hl_score_compute(hl_score *score, const hl_truth *truth, const hl_detection *detection,
                           hl_score_options options, hl_error *err);

/* The factor that makes the estimates add up to the true total; 0 if there are none. */
double hl_score_normaliser(const hl_score *score, const hl_truth *truth);

/* Sets the scores of what left the block in this many instructions. */
void hl_score_charge(hl_scores *scores, uint64_t drained_bytes, uint64_t instructions);

void hl_score_free(hl_score *score); /* accepts a zeroed one */

#endif
