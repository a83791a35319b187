/*
 * The loops of a graph, and how they nest. A loop is a strongly connected component. Some of its
 * edges end a trip, usually those to its header. Without them, the components that remain are its
 * inner loops:
 *
 *     A --> B --> C --> D --> E        {B, C, D} is a loop, entered at B. D -> B ends a trip.
 *           ^    ^ |    |              Without that edge, {C} is still a component: an inner loop.
 *           |    +-+    |
 *           +-----------+
 *
 * Addresses play no part, so it does not matter where the compiler has put the blocks.
 */
#ifndef HL_MODELS_LOOPS_FOREST_H
#define HL_MODELS_LOOPS_FOREST_H

#include "models/loops/loop_draft.h"

/* Zeroed, it is empty. */
typedef struct hl_forest {
    HL_ARRAY(hl_forest_loop) loops; /* HL_OUTSIDE_LOOPS first; each after its parent */
    uint32_t *blocks;               /* what their lists point into */
} hl_forest;

/*
 * Finds the loops, and marks the graph's blocks and edges. Source lines settle what the graph
 * leaves open. False when memory runs out; free the forest even then.
 */
bool hl_forest_build(hl_forest *forest, hl_graph *graph, const hl_function_map *functions,
                     hl_source_cache *source);

/* The innermost loop that holds both of these, or is one of them. */
uint32_t hl_forest_common_loop(const hl_forest *forest, uint32_t a, uint32_t b);

/* The child of `outer` that is or holds `inner`, which must lie inside `outer`. */
static inline uint32_t hl_forest_child_toward(const hl_forest *forest, uint32_t outer,
                                              uint32_t inner)
{
    while (forest->loops.items[inner].parent != outer)
        inner = forest->loops.items[inner].parent;
    return inner;
}

void hl_forest_free(hl_forest *forest);

#endif
