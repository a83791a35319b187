/*
 * Owns one process's shared area, and merges its threads' rings into one stream in order of time.
 */
#ifndef HL_TRACES_INTERPOSE_RING_MERGE_H
#define HL_TRACES_INTERPOSE_RING_MERGE_H

#include "common/array.h"
#include "common/error.h"
#include "traces/interpose/protocol.h"

typedef struct hl_ring_cursor {
    uint64_t time; /* of the next record */
    uint64_t at, end;
    uint32_t ring, thread;
} hl_ring_cursor;

/* Zeroed, it has no shared area. */
typedef struct hl_ring_merge {
    hl_shared_area *area;
    uint32_t capacity;
    uint64_t horizon;  /* this round gives the events up to here, and later rounds none before */
    uint64_t advanced; /* when that last moved */
    uint64_t latest;   /* the time of the last event given */
    uint64_t backlog;  /* bytes in the fullest ring, as the round began */
    HL_ARRAY(hl_ring_cursor) heap;
    uint64_t frames[HL_MAX_STACK];
    char text[HL_MAX_EVENT_TEXT + 1];
} hl_ring_merge;

/* Makes the shared area. The caller sends *fd to the process, and closes it unless it is -1. */
hl_status hl_ring_merge_create(hl_ring_merge *merge, int *fd, hl_error *err);

/*
 * Begins a round of reading, and sets `horizon`. The last round, after the process has gone, takes
 * all that is left.
 */
hl_status hl_ring_merge_begin(hl_ring_merge *merge, uint64_t now, bool last, hl_error *err);

/* Gives the round's next event, or HL_END. Its stack and text stay valid until the next call. */
hl_status hl_ring_merge_next(hl_ring_merge *merge, hl_event *event, hl_error *err);

/* Whether a thread with this kernel id has a ring; and if so, whether that is empty. */
bool hl_ring_merge_has_task(const hl_ring_merge *merge, int32_t task, bool *caught_up);

/* Unmaps the area, and zeroes the merge. */
void hl_ring_merge_free(hl_ring_merge *merge);

#endif
