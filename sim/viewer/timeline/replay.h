/* Puts batches through the exact profile, and hands on each execution of a path. */
#ifndef HL_SIM_VIEWER_TIMELINE_REPLAY_H
#define HL_SIM_VIEWER_TIMELINE_REPLAY_H

#include "models/profile/profile.h"

/* Some runs of one thread. Times count instructions from the start of the trace. */
typedef struct hl_passage {
    const hl_batch *batch;
    uint64_t from, to;
    const hl_execution *executions; /* that end in it */
    size_t execution_count;
} hl_passage;

typedef struct hl_replay {
    hl_profile *profile; /* empty at first */

    /* May be NULL. No passage holds runs that end on both sides of the time that this gives. */
    uint64_t (*next_stop)(void *context, uint64_t after);
    hl_status (*take)(void *context, const hl_passage *passage, hl_error *err);
    void *context;
} hl_replay;

hl_status hl_replay_add(const hl_replay *replay, const hl_batch *batch, hl_error *err);

/* Adds a stretch, with a margin on both sides so that short paths that cross its ends are seen. */
hl_status hl_replay_stretch(const hl_replay *replay, const char *trace, uint64_t from, uint64_t to,
                            hl_error *err);

#endif
