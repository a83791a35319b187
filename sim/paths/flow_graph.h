/* The control-flow graph that some paths run through, small enough to be drawn. */
#ifndef HL_SIM_PATHS_FLOW_GRAPH_H
#define HL_SIM_PATHS_FLOW_GRAPH_H

#include "common/numbering.h"
#include "sim/paths/hot_paths.h"

enum {
    HL_MARKED_PATHS = 32
};

typedef enum hl_flow_kind {
    HL_FLOW_CODE,
    HL_FLOW_INNER_LOOP, /* `start` is its head, and `last` its test */
    HL_FLOW_DISPATCH,   /* it has no code, and stands for several indirect jumps */
} hl_flow_kind;

/* Straight code, entered only at its start. */
typedef struct hl_flow_block {
    uint64_t start;
    uint64_t last; /* its branch; or the last byte, if it runs on into the next block */
    bool is_head;
    hl_flow_kind kind; /* paths run only through code */
} hl_flow_block;

typedef struct hl_flow_edge {
    uint32_t from, to; /* blocks */
    bool runs_on;      /* with no branch; `kind` is then of no meaning */
    hl_kind kind;
    uint64_t count; /* summed over the graph's paths */
    uint32_t marks; /* bit i: the graph's path i takes it */
} hl_flow_edge;

/* Zeroed, it is empty. */
typedef struct hl_flow_graph {
    HL_ARRAY(hl_flow_block) blocks; /* by address */
    HL_ARRAY(hl_flow_edge) edges;
    HL_ARRAY(const hl_path *) paths; /* the first HL_MARKED_PATHS of them are marked */
    uint64_t count;                  /* their executions */
    hl_numbering starts, edge_numbers;
} hl_flow_graph;

/*
 * Takes `first`, whatever its size, then the ranking's paths until one would make more than
 * `most_blocks`, and then those that add no block. Free it even on failure.
 */
hl_status hl_flow_graph_build(hl_flow_graph *graph, const hl_profile *profile, const hl_path *first,
                              const hl_ranking *ranking, size_t most_blocks, hl_error *err);

/* Adds an edge, or else its count and marks to an equal one. False when memory runs out. */
bool hl_flow_graph_add_edge(hl_flow_graph *graph, hl_flow_edge edge);

/* The counts of the edges that leave a block, added up. */
uint64_t hl_flow_graph_leaving(const hl_flow_graph *graph, uint32_t block);

/* The executions of the `top` hottest of its marked paths, added up. */
uint64_t hl_flow_graph_hottest(const hl_flow_graph *graph, size_t top);

void hl_flow_graph_free(hl_flow_graph *graph); /* accepts a zeroed one */

#endif
