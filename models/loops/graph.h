/*
 * The control-flow graph of the code that ran. A call is an edge to the instruction after it, and a
 * jump to another function's entry joins nothing, so each function is a part by itself.
 */
#ifndef HL_MODELS_LOOPS_GRAPH_H
#define HL_MODELS_LOOPS_GRAPH_H

#include "models/loops/landings.h"

/* The number of the loop that stands for all code outside loops. */
enum {
    HL_OUTSIDE_LOOPS
};

typedef enum hl_block_end {
    HL_FALLS_THROUGH, /* something jumps to the next instruction */
    HL_ENDS_IN_TEST,  /* a conditional branch */
    HL_ENDS_IN_JUMP,
    HL_ENDS_IN_IJUMP,
    HL_ENDS_IN_CALL,
    HL_ENDS_IN_RETURN,
    HL_DISPATCHES, /* it has no code, and stands for several indirect jumps; see dispatch.h */
} hl_block_end;

/* What it means for the trip when a block leaves its loop. */
typedef enum hl_exit {
    HL_EXIT_IN_BODY,   /* it stops short, as by a `break`; or nothing follows in it anyway */
    HL_EXIT_AT_BOTTOM, /* it is whole, although a few instructions would have followed */
    HL_EXIT_AT_TOP,    /* it has not begun */
} hl_exit;

typedef struct hl_basic_block {
    hl_location location;
    uint64_t start, last; /* addresses; `last` is its branch's, or else its last byte's */
    uint64_t seen_at;
    uint64_t count;        /* executions */
    uint64_t instructions; /* over all of them */
    uint32_t length;       /* in instructions; 0 if unknown */
    hl_block_end end;
    bool is_entry;     /* of a function */
    bool follows_call; /* an ordinary return leads to it */
    uint32_t dispatch; /* the block that its indirect jump passes through, or HL_NONE */
    uint32_t first_edge, edge_count; /* those that leave it */
    uint32_t ways_in;                /* edges that lead to it */

    /* forest.h sets these. */
    uint32_t loop; /* the innermost that holds it */
    hl_exit exit;
    bool before_trip; /* control that enters that loop here has not yet begun a trip */
} hl_basic_block;

typedef struct hl_graph_edge {
    uint32_t from, to;
    uint64_t count;
    uint32_t branch; /* that takes it; HL_NONE for a fall-through, a call's return or a landing */
    uint8_t kind;    /* of that branch: an hl_kind */
    bool leaves_function;

    /* forest.h sets these. */
    uint32_t loop;  /* the innermost that it neither enters nor leaves */
    bool ends_trip; /* of that loop, and starts the next */
} hl_graph_edge;

/* The blocks that a branch ends and starts. A trap ends none, and a trap's return starts none. */
typedef struct hl_branch_blocks {
    uint32_t from, to;
} hl_branch_blocks;

/* Zeroed, it is empty. */
typedef struct hl_graph {
    HL_ARRAY(hl_basic_block)
    blocks; /* by location; then any return block, and the dispatch blocks */
    size_t code_blocks;
    HL_ARRAY(hl_graph_edge) edges; /* by `from`, and then by `to` */
    HL_ARRAY(hl_branch_blocks) of_branches;
} hl_graph;

/* Loops over the edges that leave a block, with `edge` pointing to each in turn. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HL_EACH_EDGE(edge, graph, block)                                                           \
    for (hl_graph_edge *edge = (graph)->edges.items + (graph)->blocks.items[block].first_edge,     \
                       *end_ = (edge) + (graph)->blocks.items[block].edge_count;                   \
         (edge) < end_; (edge)++)
// NOLINTEND(bugprone-macro-parentheses)

/*
 * Makes the graph from the branches, functions and escapes that `landings` holds. False when memory
 * runs out; free the graph even then.
 */
bool hl_graph_build(hl_graph *graph, const hl_landings *landings);

/* Arm's conditional return is a test, whose other edge leads to this block, which has no code. */
static inline uint32_t hl_graph_return_block(const hl_graph *graph)
{
    return (uint32_t)graph->code_blocks;
}

/* After edges were added or changed: sorts them, merges equal ones and tells the blocks of them. */
void hl_graph_index_edges(hl_graph *graph);

/* The last block that starts at or before the location, or HL_NONE. */
uint32_t hl_graph_block_at(const hl_graph *graph, hl_location location);

/* NULL if there is no such edge. */
const hl_graph_edge *hl_graph_edge_between(const hl_graph *graph, uint32_t from, uint32_t to);

void hl_graph_free(hl_graph *graph);

#endif
