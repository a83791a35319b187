/* What a tuned detector must achieve, and how candidates rank against that. */
#ifndef HL_SIM_STUDY_TUNE_TARGET_H
#define HL_SIM_STUDY_TUNE_TARGET_H

#include <stdbool.h>

#include "models/config/config.h"

#define HL_MOST_ALIASED 0.01 /* a result stays under this */

/* At least one of the first two is set. */
typedef struct hl_tune_target {
    double overlap;          /* reach it in the fewest bits; 0 for the most overlap */
    uint64_t max_bits;       /* 0 for any */
    uint64_t max_drain_rate; /* bytes per million instructions; 0 if the table does not drain */
} hl_tune_target;

/* Scores are means over the traces. */
typedef struct hl_candidate {
    hl_config config;
    uint64_t bits;
    double overlap, aliased, drain_rate;
    int64_t design; /* its id in the database; 0 if the scores are only predicted */
} hl_candidate;

bool hl_tune_target_allows_draining(const hl_tune_target *target, const hl_candidate *candidate);

/* Whether the candidate reaches the overlap, within the bits, the bytes and HL_MOST_ALIASED. */
bool hl_tune_target_is_met(const hl_tune_target *target, const hl_candidate *candidate);

/* Its overlap, less a steep penalty for aliasing or a drain rate that nears its limit. */
double hl_candidate_merit(const hl_tune_target *target, const hl_candidate *candidate);

/* Whether `a` is strictly better than `b`. Of two that miss the target, the nearer is better. */
bool hl_tune_target_prefers(const hl_tune_target *target, const hl_candidate *a,
                            const hl_candidate *b);

#endif
