/* The wait-for graph of one process: which thread holds each lock, and what each waits for. */
#ifndef HL_TRACES_INTERPOSE_WAIT_GRAPH_H
#define HL_TRACES_INTERPOSE_WAIT_GRAPH_H

#include "traces/events/process.h"

typedef struct hl_wait_graph hl_wait_graph;

typedef struct hl_cycle {
    hl_deadlock_step *steps; /* the graph's, as are their stacks; good until its next use */
    size_t count;
} hl_cycle;

/* Makes an empty graph, which the caller frees even on failure. */
hl_status hl_wait_graph_create(hl_wait_graph **out, hl_error *err);

/* Updates the graph with an event, and copies what it needs. Events must come in order of time. */
hl_status hl_wait_graph_add(hl_wait_graph *graph, const hl_event *event, hl_error *err);

/* Whether the thread has begun a wait and not resumed. */
bool hl_wait_graph_is_waiting(const hl_wait_graph *graph, uint32_t thread);

/*
 * The type of object that the thread has waited for, with no timeout, since `since` or before;
 * HL_OBJECT_NONE if there is none. A wait on a condition counts as one for its mutex.
 */
hl_object_type hl_wait_graph_lasting_wait(const hl_wait_graph *graph, uint32_t thread,
                                          uint64_t since);

/*
 * Finds threads that have each waited for the next since `since` or before; the cycle is empty if
 * there are none. `standstill` says that every thread is blocked for good, so that any kind of wait
 * can be a step.
 */
hl_status hl_wait_graph_find_cycle(hl_wait_graph *graph, uint64_t since, bool standstill,
                                   hl_cycle *cycle, hl_error *err);

void hl_wait_graph_free(hl_wait_graph *graph); /* accepts NULL */

#endif
