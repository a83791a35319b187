/* The collector's end of a board: merges its threads' rings into one stream, in order of time. */
#ifndef HL_TRACES_INTERPOSE_DRAIN_H
#define HL_TRACES_INTERPOSE_DRAIN_H

#include "common/array.h"
#include "common/error.h"
#include "traces/interpose/protocol.h"

typedef struct hl_ring_cursor {
    uint64_t time; /* of the next record */
    uint64_t at, end;
    uint32_t ring, thread;
} hl_ring_cursor;

/* Zeroed, it has no board. */
typedef struct hl_drain {
    hl_board *board;
    uint32_t capacity;
    uint64_t horizon;  /* this round gives the events up to here, and later rounds none before */
    uint64_t advanced; /* when that last moved */
    uint64_t latest;   /* the time of the last event given */
    uint64_t backlog;  /* bytes in the fullest ring, as the round began */
    HL_ARRAY(hl_ring_cursor) heap;
    uint64_t frames[HL_MAX_STACK];
    char text[HL_MAX_EVENT_TEXT + 1];
} hl_drain;

/* Makes a board. The caller sends *fd to the process and closes it. */
hl_status hl_drain_create(hl_drain *drain, int *fd, hl_error *err);

/* Begins a round. The last one, after the process has gone, takes all that is left. */
hl_status hl_drain_begin(hl_drain *drain, uint64_t now, bool last, hl_error *err);

/* The event's stack and text stay valid until the next call. HL_END ends the round. */
hl_status hl_drain_next(hl_drain *drain, hl_event *event, hl_error *err);

/* Whether a thread with this kernel id has a ring; and if so, whether that is empty. */
bool hl_drain_knows(const hl_drain *drain, int32_t task, bool *caught_up);

void hl_drain_free(hl_drain *drain);

#endif
