/* What a drawing of a loop needs: its paths, their graph, and the source lines of each block. */
#ifndef HL_SIM_PATHS_LOOP_GRAPH_H
#define HL_SIM_PATHS_LOOP_GRAPH_H

#include "sim/paths/flow_graph.h"
#include "sim/paths/listing.h"

enum {
    HL_LONGEST_DRAWN_PATH = 500, /* branches; a longer one takes minutes to lay out */
    HL_MOST_DRAWN_BLOCKS = 60,
};

/* Zeroed, it is empty. */
typedef struct hl_loop_graph {
    hl_ranking loop; /* by count, inner loops included */
    hl_flow_graph graph;
    hl_listing listing;
    HL_ARRAY(size_t) ends; /* by block: where its rows end */
    size_t shared;         /* levels of inlining that the whole loop lies in */
} hl_loop_graph;

/*
 * Set drawn->loop first. Takes in the path `first`, and as many of that ranking as stay legible.
 * The caller frees the graph, even if this fails.
 */
hl_status hl_loop_graph_build(hl_loop_graph *drawn, const hl_profile *profile, const hl_path *first,
                              hl_sources *sources, hl_error *err);

/* Lists the lines of the blocks that drawn->graph has. */
hl_status hl_loop_graph_list(hl_loop_graph *drawn, hl_sources *sources, uint64_t time,
                             hl_error *err);

void hl_loop_graph_free(hl_loop_graph *drawn); /* accepts a zeroed one */

#endif
