/* Lays a table's entries on a graph, as the edges that they take. */
#ifndef HL_MODELS_NAMING_WALKS_H
#define HL_MODELS_NAMING_WALKS_H

#include "models/naming/code_graph.h"
#include "models/naming/spelled_table.h"

/* It runs the block that it starts at, but as a rule only arrives at the one that it ends at. */
typedef struct hl_graph_walk {
    uint32_t start, end;
    size_t first, length; /* in `edges`; there may be none */
    double count;         /* executions */
    bool is_call;         /* it comes to its start from outside the function */
    bool ends_in_jump;    /* it runs `end` too, but does not tell where that block's jump led */
} hl_graph_walk;

/* Zeroed, it is empty. */
typedef struct hl_graph_walks {
    HL_ARRAY(hl_graph_walk) list;
    HL_ARRAY(uint32_t) edges;
} hl_graph_walks;

/*
 * Adds a walk for the entry through `graph`, which is the code's whole graph or an excerpt. It ends
 * where the entry or the graph does, and is left out if that lacks its head. False without memory.
 */
bool hl_graph_walks_add_entry(hl_graph_walks *walks, const hl_code_graph *code,
                              const hl_graph *graph, const hl_spelled_table *table,
                              const hl_spelled_entry *entry);

/* The walk's edge at that place. */
static inline hl_graph_edge *hl_graph_walk_edge(const hl_graph_walks *walks, const hl_graph *graph,
                                                const hl_graph_walk *walk, size_t place)
{
    return &graph->edges.items[walks->edges.items[walk->first + place]];
}

/* A new array, by edge: how often the walks take it. NULL when memory runs out. */
double *hl_graph_walks_flows(const hl_graph_walks *walks, const hl_graph *graph);

/* Gives the graph, which must have none yet, the walks' counts. False when memory runs out. */
bool hl_graph_walks_count(const hl_graph_walks *walks, hl_graph *graph);

void hl_graph_walks_free(hl_graph_walks *walks);

#endif
