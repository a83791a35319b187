/*
 * Tries any number of detectors on one trace, on all cores. The trace is decoded once, and its
 * exact profile made once for each rule of paths. A point's outcome does not depend on the other
 * points, or on `jobs`.
 */
#ifndef HL_SIM_ENGINE_TRIAL_H
#define HL_SIM_ENGINE_TRIAL_H

#include "sim/engine/engine.h"
#include "sim/engine/loop_truth.h"
#include "sim/engine/outcome.h"
#include "traces/format/reader.h"

typedef struct hl_trial_request {
    hl_reader *reader; /* freshly opened; the trial reads it to its end */
    const hl_point *points;
    size_t point_count;
    hl_scoring scoring;
    hl_loop_truth *loops; /* NULL leaves the loops unnamed, and their scores NAN */
    unsigned jobs;        /* 0 for one per core */
    bool keep_details;    /* see hl_outcome; costs memory for each point */
    hl_observer observer; /* of the first point's table, on any thread; may be zeroed */

    /* Either may be NULL. `progress` is called on the caller's thread, and `notify` on any. */
    hl_notify *notify;
    void (*progress)(void *context, double fraction);
    void *context;
} hl_trial_request;

typedef struct hl_trial {
    hl_outcome *outcomes; /* one for each point */
    size_t outcome_count;
    hl_profile *profile; /* the exact one, of paths as the first point makes them */
    struct hl_trial_parts *parts;
} hl_trial;

/*
 * Runs and scores every point. A point that fails says so in its outcome; the call itself fails
 * only for the trace, the scoring asked for, or the machine. The caller frees the trial either way.
 */
hl_status hl_trial_run(hl_trial *trial, const hl_trial_request *request, hl_error *err);

/* The status and message of the first point that failed; HL_OK if none did. */
hl_status hl_trial_first_failure(const hl_trial *trial, hl_error *err);

/* Frees the outcomes and the profile, and zeroes the trial. Accepts a zeroed one. */
void hl_trial_free(hl_trial *trial);

#endif
