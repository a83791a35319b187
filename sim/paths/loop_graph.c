/* Lists the lines of every block before any is shown, so that each file has had all its checks. */
#include "sim/paths/loop_graph.h"

#include <stdlib.h>

hl_status hl_loop_graph_build(hl_loop_graph *drawn, const hl_profile *profile, const hl_path *first,
                              hl_sources *sources, hl_error *err)
{
    HL_TRY(hl_flow_graph_build(&drawn->graph, profile, first, &drawn->loop, HL_MOST_DRAWN_BLOCKS,
                               err));
    return hl_loop_graph_list(drawn, sources, first->seen_at, err);
}

hl_status hl_loop_graph_list(hl_loop_graph *drawn, hl_sources *sources, uint64_t time,
                             hl_error *err)
{
    drawn->listing = (hl_listing){.sources = sources, .time = time};
    for (size_t i = 0; i < drawn->graph.blocks.count; i++) {
        const hl_flow_block *block = &drawn->graph.blocks.items[i];
        uint64_t start = block->kind == HL_FLOW_INNER_LOOP ? block->last : block->start;
        if (block->kind != HL_FLOW_DISPATCH)
            HL_TRY(hl_listing_add_block(&drawn->listing, start, block->last, err));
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
