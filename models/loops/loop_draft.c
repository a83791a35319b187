/* A loop's inner loops come after it in the forest, so its own edges have at least its number. */
#include "models/loops/loop_draft.h"

#include <stdlib.h>

hl_graph_edge *hl_loop_draft_only_way_on(const hl_loop_draft *draft, uint32_t block)
{
    hl_graph_edge *way = NULL;
    HL_EACH_EDGE (edge, draft->graph, block) {
        if (edge->loop >= draft->number && way)
            return NULL;
        way = edge->loop >= draft->number ? edge : way;
    }
    return way;
}

void hl_loop_draft_free(hl_loop_draft *draft)
{
    hl_components_free(&draft->components);
    free(draft->body.items);
    free(draft->ways_from_outside.items);
}
