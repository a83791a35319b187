/*
 * Runs one long call, such as a simulation, in turns like a job's (timeline/job.h). The call has a
 * thread of its own, but runs only while a request waits for it, and pauses where it reports its
 * progress. So it may use the input freely, and does no more work once nobody asks.
 */
#ifndef HL_SIM_VIEWER_RESUMABLE_H
#define HL_SIM_VIEWER_RESUMABLE_H

#include "sim/viewer/endpoint.h"

typedef struct hl_resumable hl_resumable;

/* As hl_cache_kind, but `make` gives `self` to hl_resumable_progress as often as it can. */
typedef struct hl_resumable_kind {
    hl_cache_kind cached; /* must be HL_RESUMABLE_CACHE */
    hl_status (*make)(void **out, hl_viewer_input *input, hl_resumable *self, hl_error *err);
    void (*free)(void *made);
} hl_resumable_kind;

/* A call that is paused when its input is closed is never resumed, and keeps its memory. */
#define HL_RESUMABLE_CACHE                                                                         \
    {                                                                                              \
        hl_resumable_create, hl_resumable_free                                                     \
    }
hl_status hl_resumable_create(void **out, hl_viewer_input *input, hl_error *err);
void hl_resumable_free(void *resumable);

/* Notes how much is done, from 0 to 1, and pauses if the turn is over. */
void hl_resumable_progress(void *self, double done);

/*
 * Takes one turn, or all that remain if the request has no `turn`. Sets *made to the result, which
 * the input owns; or else to NULL, and *done to the progress, which never falls.
 */
hl_status hl_resumable_run(const hl_resumable_kind *kind, const hl_api_request *request,
                           void **made, double *done, hl_error *err);

#endif
