/* The strongly connected components of a part of a graph. */
#ifndef HL_MODELS_LOOPS_COMPONENTS_H
#define HL_MODELS_LOOPS_COMPONENTS_H

#include "models/loops/graph.h"

/* Some blocks of a graph, by number. */
typedef struct hl_block_list {
    uint32_t *items;
    size_t count;
} hl_block_list;

/* Zeroed, it is ready for use. It keeps its memory from one search to the next. */
typedef struct hl_components {
    HL_ARRAY(struct hl_visited_block) blocks;
    HL_ARRAY(uint32_t) unplaced, trail, sorted;
} hl_components;

/* Whether the search follows this edge: it lies inside the loop, and within one trip. */
static inline bool hl_edge_is_within_trip(const hl_graph_edge *edge, uint32_t loop)
{
    return edge->loop == loop && !edge->ends_trip && !edge->leaves_function;
}

/*
 * Finds the components of the loop's blocks. Reorders the list so that each component stands
 * together, after all those that it leads to. False when memory runs out.
 */
bool hl_components_find(hl_components *found, const hl_graph *graph, uint32_t loop,
                        hl_block_list blocks);

/* Whether two blocks are in one component. Both must have been in the same latest search. */
bool hl_components_join(const hl_components *found, uint32_t a, uint32_t b);

/* Whether the block could reach itself, in the latest search that it was in. */
bool hl_components_is_on_cycle(const hl_components *found, uint32_t block);

void hl_components_free(hl_components *found);

#endif
