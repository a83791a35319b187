/*
 * A job is an answer that needs a long read of a trace. The server takes one request at a time, so
 * a job runs in short turns, and quick requests are answered in between:
 *
 *     history?turn=0  ->  {"progress": 0.4}
 *     history?turn=1  ->  {"progress": 0.8}
 *     history?turn=2  ->  the answer
 *
 * A job that is not asked for again does no more work. Without `turn`, it runs to its end; several
 * of those may run at once.
 */
#ifndef HL_SIM_VIEWER_TIMELINE_JOB_H
#define HL_SIM_VIEWER_TIMELINE_JOB_H

#include "sim/paths/trace_counts.h"
#include "sim/viewer/timeline/scope.h"

/* What a job's functions are given. `state` is their own, and zeroed at first. */
typedef struct hl_job {
    const hl_api_request *request;
    hl_scope scope;
    hl_window window; /* the scope's, unless `start` changes it */
    hl_reader *reader;
    void *state;
    unsigned passes;        /* that have ended */
    hl_trace_counts counts; /* if its kind wants them; without `kinds`. `finish` may use them. */
} hl_job;

/* The steps of a job. `add` gets each batch of the job's window, and `finish` follows the last. If
 * that rewinds the reader and returns HL_END, the job goes on with another pass. */
typedef struct hl_job_kind {
    size_t state_size;
    hl_status (*start)(hl_job *job, hl_error *err);
    hl_status (*add)(void *state, const hl_batch *batch, hl_error *err);
    hl_status (*finish)(hl_job *job, json_t **answer, hl_error *err);
    void (*clear)(void *state); /* frees what `state` holds, also after a failure */
    /* Of all its passes, from 0 to 1, given that of the present one. NULL if there is only one. */
    double (*progress)(const void *state, double of_pass);
    bool wants_counts;
} hl_job_kind;

/* Starts a job whose request and scope are set, and opens its reader. Clear it even on failure. */
hl_status hl_job_start(hl_job *job, const hl_job_kind *kind, hl_error *err);

/* Calls `add`. The batch's length may be NULL, but spares the counts going through its runs. */
hl_status hl_job_add(hl_job *job, const hl_job_kind *kind, const hl_batch *batch,
                     const hl_position *length, hl_error *err);

/* Calls `finish`. */
hl_status hl_job_end_pass(hl_job *job, const hl_job_kind *kind, json_t **answer, hl_error *err);

/* Frees what it holds, and leaves it zeroed. Accepts a zeroed one. */
void hl_job_clear(hl_job *job, const hl_job_kind *kind);

/*
 * Starts or resumes the job for this request, for one turn. The caller owns *answer: the result of
 * `finish`, or the progress so far.
 */
hl_status hl_job_answer(const hl_job_kind *kind, const hl_api_request *request, json_t **answer,
                        hl_error *err);

#endif
