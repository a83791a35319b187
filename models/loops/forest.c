/* Takes loops from the outside in. Each one's blocks are a stretch of its parent's. */
#include "models/loops/forest.h"

#include <stdlib.h>

#include "models/loops/top_test.h"
#include "models/loops/trip_ends.h"

static bool add_loop(hl_forest *forest, hl_loop_draft *draft, hl_block_list blocks)
{
    hl_graph *graph = draft->graph;
    uint32_t number = (uint32_t)forest->loops.count;
    for (size_t i = 0; i < blocks.count; i++) {
        graph->blocks.items[blocks.items[i]].loop = number;
        HL_EACH_EDGE (edge, graph, blocks.items[i])
            if (hl_edge_is_within_trip(edge, draft->number) &&
                hl_components_join(&draft->components, edge->from, edge->to))
                edge->loop = number;
    }
    uint32_t depth = forest->loops.items[draft->number].depth + 1;
    return hl_array_push(&forest->loops, (hl_forest_loop){draft->number, depth, .blocks = blocks});
}

static bool add_inner_loops(hl_forest *forest, hl_loop_draft *draft)
{
    hl_block_list blocks = draft->loop.blocks;
    if (!hl_loop_draft_find_cycles(draft))
        return false;
    for (size_t first = 0, end = 0; first < blocks.count; first = end) {
        while (end < blocks.count &&
               hl_components_join(&draft->components, blocks.items[first], blocks.items[end]))
            end++;
        if (hl_components_is_on_cycle(&draft->components, blocks.items[first]) &&
            !add_loop(forest, draft, (hl_block_list){blocks.items + first, end - first}))
            return false;
    }
    return true;
}

static bool settle_loop(hl_forest *forest, hl_loop_draft *draft, uint32_t number)
{
    draft->number = number;
    draft->loop = forest->loops.items[number];
    if (number == HL_OUTSIDE_LOOPS)
        return add_inner_loops(forest, draft);
    if (!hl_choose_trip_ends(draft) || !add_inner_loops(forest, draft) || !hl_mark_top_tests(draft))
        return false;
    forest->loops.items[number] = draft->loop;
    return !draft->source.out_of_memory;
}

bool hl_forest_build(hl_forest *forest, hl_graph *graph, const hl_function_map *functions,
                     hl_source_cache *source)
{
    forest->blocks = calloc(graph->blocks.count + 1, sizeof *forest->blocks);
    for (uint32_t i = 0; forest->blocks && i < graph->blocks.count; i++)
        forest->blocks[i] = i;
    hl_loop_draft draft = {
        .graph = graph, .functions = functions, .source = {.cache = source, .graph = graph}};
    bool fits = forest->blocks &&
                hl_array_push(&forest->loops,
                              (hl_forest_loop){.blocks = {forest->blocks, graph->blocks.count}});
    for (uint32_t number = 0; fits && number < forest->loops.count; number++)
        fits = settle_loop(forest, &draft, number);
    hl_loop_draft_free(&draft);
    return fits;
}

uint32_t hl_forest_common_loop(const hl_forest *forest, uint32_t a, uint32_t b)
{
    while (a != b) {
        uint32_t *later = a > b ? &a : &b;
        *later = forest->loops.items[*later].parent;
    }
    return a;
}

void hl_forest_free(hl_forest *forest)
{
    free(forest->loops.items);
    free(forest->blocks);
}
