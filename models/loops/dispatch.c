/*
 * Jumps that share a target form a group. Two `switch` statements may share the code after them, so
 * a group is a dispatch only if it shares two or more targets that lead back to it.
 */
#include "models/loops/dispatch.h"

#include <stdlib.h>

#include "models/loops/components.h"

enum {
    LEAST_SHARED_TARGETS = 2
};

typedef struct block_notes {
    /* Of a jump. */
    uint32_t parent;         /* in a union-find forest */
    uint32_t shared_targets; /* of its group, if it is the root */
    /* Of a target. */
    uint32_t first_jump;
    uint32_t jumps_on_cycle; /* that lead to it, and that it leads back to */
} block_notes;

static uint32_t group_of(block_notes *notes, uint32_t jump)
{
    while (notes[jump].parent != jump)
        jump = notes[jump].parent = notes[notes[jump].parent].parent;
    return jump;
}

static bool is_indirect(const hl_graph *graph, const hl_graph_edge *edge)
{
    return graph->blocks.items[edge->from].end == HL_ENDS_IN_IJUMP && !edge->leaves_function;
}

static void form_groups(const hl_graph *graph, const hl_components *components, block_notes *notes)
{
    for (uint32_t i = 0; i < graph->blocks.count; i++)
        notes[i] = (block_notes){.parent = i, .first_jump = HL_NONE};
    for (size_t i = 0; i < graph->edges.count; i++) {
        const hl_graph_edge *edge = &graph->edges.items[i];
        block_notes *target = &notes[edge->to];
        if (!is_indirect(graph, edge))
            continue;
        if (target->first_jump == HL_NONE)
            target->first_jump = edge->from;
        uint32_t group = group_of(notes, target->first_jump);
        notes[group_of(notes, edge->from)].parent = group;
        target->jumps_on_cycle += hl_components_join(components, edge->from, edge->to);
    }
    for (uint32_t i = 0; i < graph->blocks.count; i++)
        if (notes[i].jumps_on_cycle > 1)
            notes[group_of(notes, notes[i].first_jump)].shared_targets++;
}

/* A dispatch block goes by the address of one of its jumps. */
static bool add_block(hl_graph *graph, uint32_t jump)
{
    hl_basic_block *block = &graph->blocks.items[jump];
    block->dispatch = (uint32_t)graph->blocks.count;
    hl_basic_block dispatch = {
        .location = block->location + (block->last - block->start),
        .start = block->last,
        .last = block->last,
        .seen_at = block->seen_at,
        .end = HL_DISPATCHES,
        .dispatch = HL_NONE,
    };
    return hl_array_push(&graph->blocks, dispatch);
}

static bool reroute(hl_graph *graph, block_notes *notes)
{
    for (size_t i = 0, count = graph->edges.count; i < count; i++) {
        hl_graph_edge edge = graph->edges.items[i];
        uint32_t group = group_of(notes, edge.from);
        if (!is_indirect(graph, &edge) || notes[group].shared_targets < LEAST_SHARED_TARGETS)
            continue;
        if (graph->blocks.items[group].dispatch == HL_NONE && !add_block(graph, group))
            return false;
        uint32_t dispatch = graph->blocks.items[group].dispatch;
        graph->blocks.items[edge.from].dispatch = dispatch;
        graph->blocks.items[dispatch].count += edge.count;
        graph->edges.items[i].from = dispatch;
        if (!hl_array_push(&graph->edges,
                           (hl_graph_edge){edge.from, dispatch, edge.count, .branch = edge.branch,
                                           .kind = edge.kind}))
            return false;
    }
    if (graph->blocks.count > graph->code_blocks)
        hl_graph_index_edges(graph);
    return true;
}

bool hl_graph_add_dispatch_blocks(hl_graph *graph)
{
    hl_components components = {0};
    hl_block_list all = {calloc(graph->blocks.count + 1, sizeof *all.items), graph->blocks.count};
    block_notes *notes = calloc(graph->blocks.count + 1, sizeof *notes);
    for (uint32_t i = 0; all.items && i < all.count; i++)
        all.items[i] = i;
    bool fits = all.items && notes && hl_components_find(&components, graph, HL_OUTSIDE_LOOPS, all);
    if (fits)
        form_groups(graph, &components, notes);
    fits = fits && reroute(graph, notes);
    free(notes);
    free(all.items);
    hl_components_free(&components);
    return fits;
}
