/* Tarjan's algorithm. It keeps its own trail, since a function may have a million blocks in a row.
 */
#include "models/loops/components.h"

#include <stdlib.h>
#include <string.h>

#include "common/search.h"

typedef struct hl_visited_block {
    uint32_t order;  /* of its first visit, from 1; 0 before that */
    uint32_t lowest; /* the lowest order that it is known to reach among the unplaced */
    uint32_t edges_done;
    uint32_t component; /* the block that was visited first in it; HL_NONE until it is placed */
    bool is_on_cycle;
} visited_block;

static void visit(hl_components *found, uint32_t block)
{
    uint32_t order = (uint32_t)(found->sorted.count + found->unplaced.count + 1);
    found->blocks.items[block] = (visited_block){order, order, 0, HL_NONE, false};
    found->trail.items[found->trail.count++] = block;
    found->unplaced.items[found->unplaced.count++] = block;
}

static void place_component(hl_components *found, uint32_t first)
{
    bool has_several = found->unplaced.items[found->unplaced.count - 1] != first;
    for (uint32_t block = HL_NONE; block != first;) {
        block = found->unplaced.items[--found->unplaced.count];
        found->blocks.items[block].component = first;
        found->blocks.items[block].is_on_cycle |= has_several;
        found->sorted.items[found->sorted.count++] = block;
    }
}

/* Looks at an edge twice if it leads somewhere new: before that visit, and after it. */
static void step(hl_components *found, const hl_graph *graph, uint32_t loop)
{
    uint32_t number = found->trail.items[found->trail.count - 1];
    const hl_basic_block *block = &graph->blocks.items[number];
    visited_block *here = &found->blocks.items[number];
    for (; here->edges_done < block->edge_count; here->edges_done++) {
        const hl_graph_edge *edge = &graph->edges.items[block->first_edge + here->edges_done];
        if (!hl_edge_is_within_trip(edge, loop))
            continue;
        const visited_block *there = &found->blocks.items[edge->to];
        if (!there->order) {
            visit(found, edge->to);
            return;
        }
        if (there->component == HL_NONE)
            here->lowest = (uint32_t)hl_least(here->lowest, there->lowest);
        here->is_on_cycle |= there == here;
    }
    found->trail.count--;
    if (here->lowest == here->order)
        place_component(found, number);
}

bool hl_components_find(hl_components *found, const hl_graph *graph, uint32_t loop,
                        hl_block_list blocks)
{
    found->sorted.count = 0;
    if (!blocks.count)
        return true;
    if (!hl_array_extend(&found->blocks, graph->blocks.count) ||
        !hl_array_reserve(&found->unplaced, blocks.count) ||
        !hl_array_reserve(&found->trail, blocks.count) ||
        !hl_array_reserve(&found->sorted, blocks.count))
        return false;
    for (size_t i = 0; i < blocks.count; i++)
        found->blocks.items[blocks.items[i]].order = 0;
    for (size_t i = 0; i < blocks.count; i++) {
        if (!found->blocks.items[blocks.items[i]].order)
            visit(found, blocks.items[i]);
        while (found->trail.count)
            step(found, graph, loop);
    }
    memcpy(blocks.items, found->sorted.items, blocks.count * sizeof *blocks.items);
    return true;
}

bool hl_components_join(const hl_components *found, uint32_t a, uint32_t b)
{
    return found->blocks.items[a].component == found->blocks.items[b].component;
}

bool hl_components_is_on_cycle(const hl_components *found, uint32_t block)
{
    return found->blocks.items[block].is_on_cycle;
}

void hl_components_free(hl_components *found)
{
    free(found->blocks.items);
    free(found->unplaced.items);
    free(found->trail.items);
    free(found->sorted.items);
}
