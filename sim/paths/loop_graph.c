/* Lists the lines of every block before any is shown, so that each file has had all its checks. */
#include "sim/paths/loop_graph.h"

#include <stdlib.h>

enum {
    MOST_BLOCKS = 60
};

hl_status hl_loop_graph_build(hl_loop_graph *drawn, const hl_profile *profile, const hl_path *first,
                              hl_sources *sources, hl_error *err)
{
    drawn->listing = (hl_listing){.sources = sources, .time = first->seen_at};
    HL_TRY(hl_flow_graph_build(&drawn->graph, profile, first, &drawn->loop, MOST_BLOCKS, err));
    for (size_t i = 0; i < drawn->graph.blocks.count; i++) {
        const hl_flow_block *block = &drawn->graph.blocks.items[i];
        HL_TRY(hl_listing_add_block(&drawn->listing, block->start, block->last, err));
        if (!hl_array_push(&drawn->ends, drawn->listing.rows.count))
            return hl_fail_memory(err);
    }
    drawn->shared = hl_listing_shared_depth(&drawn->listing);
    return HL_OK;
}

void hl_loop_graph_free(hl_loop_graph *drawn)
{
    free(drawn->loop.paths.items);
    hl_flow_graph_free(&drawn->graph);
    free(drawn->listing.rows.items);
    free(drawn->ends.items);
}
