/* Runs batches through the exact profile, and passes on each execution of a path with its time. */
#ifndef HL_SIM_VIEWER_TIMELINE_REPLAY_H
#define HL_SIM_VIEWER_TIMELINE_REPLAY_H

#include "models/profile/profile.h"

/* Some runs of one thread. Times count instructions from the start of the trace. */
typedef struct hl_replay_chunk {
    const hl_batch *batch;
    const hl_profile *profile; /* which has taken it */
    uint64_t from, to;
    const hl_execution *executions; /* that end in it */
    size_t execution_count;
} hl_replay_chunk;

typedef hl_status hl_replay_taker(void *context, const hl_replay_chunk *chunk, hl_error *err);

typedef struct hl_replay {
    hl_profile *profile; /* empty at first */
    hl_replay_taker *take;
    void *context;
} hl_replay;

/* Adds the batch to the replay's profile in chunks, and calls `take` with each. */
hl_status hl_replay_add(const hl_replay *replay, const hl_batch *batch, hl_error *err);

/*
 * Reads `from` to `to` of the trace through hl_replay_add. It reads a margin on both sides too, so
 * that short paths that cross either end are seen.
 */
hl_status hl_replay_range(const hl_replay *replay, const char *trace, uint64_t from, uint64_t to,
                          hl_error *err);

#endif
