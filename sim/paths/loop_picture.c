/* Lists the lines of every block before any is shown, so that each file has had all its checks. */
#include "sim/paths/loop_picture.h"

#include <stdlib.h>

enum {
    MOST_BLOCKS = 60
};

hl_status hl_loop_picture_draw(hl_loop_picture *picture, const hl_profile *profile,
                               const hl_path *first, hl_sources *sources, hl_error *err)
{
    picture->listing = (hl_listing){.sources = sources, .time = first->seen_at};
    HL_TRY(hl_flow_graph_build(&picture->graph, profile, first, &picture->loop, MOST_BLOCKS, err));
    for (size_t i = 0; i < picture->graph.blocks.count; i++) {
        const hl_flow_block *block = &picture->graph.blocks.items[i];
        HL_TRY(hl_listing_add_block(&picture->listing, block->start, block->last, err));
        if (!hl_array_push(&picture->ends, picture->listing.rows.count))
            return hl_fail_memory(err);
    }
    picture->shared = hl_listing_shared_depth(&picture->listing);
    return HL_OK;
}

void hl_loop_picture_free(hl_loop_picture *picture)
{
    free(picture->loop.paths.items);
    hl_flow_graph_free(&picture->graph);
    free(picture->listing.rows.items);
    free(picture->ends.items);
}
