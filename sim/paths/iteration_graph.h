/* The drawing of a loop by its iterations: its own blocks, with each inner loop as one. */
#ifndef HL_SIM_PATHS_ITERATION_GRAPH_H
#define HL_SIM_PATHS_ITERATION_GRAPH_H

#include "sim/paths/loop_graph.h"

/*
 * Fills a zeroed graph, but for its paths. It has all of the first iteration, and as many of the
 * loop's other blocks as stay legible; *blocks is set to how many the loop has. An edge counts all
 * that took it, and its marks are the iterations. Free the graph even on failure.
 */
hl_status hl_iteration_graph_build(hl_loop_graph *drawn, const hl_loops *loops, const hl_loop *loop,
                                   const hl_iteration *iterations, size_t count,
                                   hl_sources *sources, size_t *blocks, hl_error *err);

#endif
