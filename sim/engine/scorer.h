/* Scores a trial's points: after the warm-up, after each interval, and at the end. */
#ifndef HL_SIM_ENGINE_SCORER_H
#define HL_SIM_ENGINE_SCORER_H

#include "common/pool.h"
#include "sim/engine/outcome.h"
#include "sim/engine/point_groups.h"

typedef struct hl_scorer hl_scorer;

/* What a scorer works on. It borrows all of this for its whole life. */
typedef struct hl_scorer_input {
    const hl_point *points;
    hl_outcome *outcomes; /* one for each point, zeroed; the scorer fills them in */
    size_t point_count;
    const hl_point_groups *groups; /* in which those points run */
    hl_profile *profile;           /* the scorer restarts it at each boundary */
    hl_scoring scoring;
    bool keep_details; /* see hl_outcome, whose `truth` then belongs to the scorer */
} hl_scorer_input;

/* The caller frees *out, even if this fails. */
hl_status hl_scorer_create(hl_scorer **out, const hl_scorer_input *input, hl_error *err);

/* Profile and banks have had all that comes before this mark, and nothing else. */
hl_status hl_scorer_pass_boundary(hl_scorer *scorer, hl_pool *pool, uint64_t boundary,
                                  hl_error *err);

/* They have had everything. */
hl_status hl_scorer_finish(hl_scorer *scorer, hl_pool *pool, hl_error *err);

/* Every bank has failed: only notes why. */
hl_status hl_scorer_record_failures(hl_scorer *scorer, hl_pool *pool, hl_error *err);

void hl_scorer_free(hl_scorer *scorer); /* accepts NULL */

#endif
