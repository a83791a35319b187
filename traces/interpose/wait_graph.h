/* Who holds what and who waits for what, as of the last event; and cycles in that. */
#ifndef HL_TRACES_INTERPOSE_WAIT_GRAPH_H
#define HL_TRACES_INTERPOSE_WAIT_GRAPH_H

#include "traces/events/process.h"

typedef struct hl_wait_graph hl_wait_graph;

typedef struct hl_cycle {
    hl_deadlock_step *steps; /* the graph's, as are their stacks; good until its next use */
    size_t count;
} hl_cycle;

hl_status hl_wait_graph_create(hl_wait_graph **out, hl_error *err);

/* Events must come in order of time. */
hl_status hl_wait_graph_add(hl_wait_graph *graph, const hl_event *event, hl_error *err);

bool hl_wait_graph_is_waiting(const hl_wait_graph *graph, uint32_t thread);

/* What it has waited for, with no limit, since `since` or before; for a condition, its mutex. */
hl_object_type hl_wait_graph_lasting_wait(const hl_wait_graph *graph, uint32_t thread,
                                          uint64_t since);

/*
 * Finds threads that have all waited that long, each for the next. Empty if none have.
 * `standstill` says that no thread will ever run again, so that any kind of wait can be a step.
 */
hl_status hl_wait_graph_find_cycle(hl_wait_graph *graph, uint64_t since, bool standstill,
                                   hl_cycle *cycle, hl_error *err);

void hl_wait_graph_free(hl_wait_graph *graph); /* accepts NULL */

#endif
