/* The edges between threads: messages, locks that were handed over, and other wake-ups. */
#ifndef HL_SIM_THREADS_SYNC_EDGES_H
#define HL_SIM_THREADS_SYNC_EDGES_H

#include "sim/threads/run.h"

/* What `from` did at `start` let `to` go on at `end`. */
typedef struct hl_sync_edge {
    uint64_t start, end;
    uint32_t from, to;     /* threads */
    hl_thread_state state; /* HL_STATE_MPI for a message; or else that of the wait that it ended */
    uint32_t object;       /* 0 for a message */
    uint64_t bytes;
} hl_sync_edge;

/* The edge is valid during the call. Returns whether to go on. */
typedef bool hl_sync_edge_visitor(void *visitor, const hl_sync_edge *edge);

/* Visits the edges that touch the range and join selected threads, messages first. */
void hl_sync_edges_visit(const hl_thread_run *run, const hl_selection *selection,
                         hl_sync_edge_visitor *visit, void *visitor);

#endif
