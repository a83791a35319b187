/* Scores a trial's points: after the warm-up, after each interval, and at the end. */
#ifndef HL_SIM_ENGINE_SCORER_H
#define HL_SIM_ENGINE_SCORER_H

#include "common/pool.h"
#include "models/profile/profile_set.h"
#include "sim/engine/loop_truth.h"
#include "sim/engine/outcome.h"
#include "sim/engine/point_groups.h"

typedef struct hl_scorer hl_scorer;

/* What a scorer works on. It borrows all of this for its whole life. */
typedef struct hl_scorer_input {
    const hl_point *points;
    hl_outcome *outcomes; /* one for each point, zeroed; the scorer fills them in */
    size_t point_count;
    const hl_point_groups *groups;  /* in which those points run */
    const hl_profile_set *profiles; /* for all their rules; restarted at each boundary */
    const hl_loop_truth *loops;     /* NULL, or complete by hl_scorer_finish */
    hl_scoring scoring;
    bool keep_details; /* see hl_outcome, whose `truth` then belongs to the scorer */
} hl_scorer_input;

/* The caller frees *out, even if this fails. */
hl_status hl_scorer_create(hl_scorer **out, const hl_scorer_input *input, hl_error *err);

/*
 * Call it when the profile and the groups have taken exactly the runs before this boundary. At the
 * end of the warm-up it copies the tables; at the end of an interval it scores them. HL_MISUSE past
 * HL_MAX_INTERVALS.
 */
hl_status hl_scorer_pass_boundary(hl_scorer *scorer, hl_pool *pool, uint64_t boundary,
                                  hl_error *err);

/*
 * Call it once, after the last batch. Computes each point's scores, or records why it has none.
 * HL_MISUSE if the trace ended within the warm-up.
 */
hl_status hl_scorer_finish(hl_scorer *scorer, hl_pool *pool, hl_error *err);

/* Call it instead, if every group failed to start. Copies the reasons into the outcomes. */
hl_status hl_scorer_record_failures(hl_scorer *scorer, hl_pool *pool, hl_error *err);

void hl_scorer_free(hl_scorer *scorer); /* accepts NULL */

#endif
