/* An entry has only the branches of its own frame. Between them, control has no choice. */
#include "models/naming/walks.h"

#include <math.h>
#include <stdlib.h>

/* The edge to the next block: by falling into it, by not branching, or by a call's return. */
static const hl_graph_edge *edge_onward(const hl_graph *graph, uint32_t block)
{
    return hl_graph_edge_between(graph, block, block + 1);
}

static const hl_graph_edge *edge_to(const hl_graph *graph, uint32_t block, uint64_t target)
{
    HL_EACH_EDGE (edge, graph, block)
        if (edge->to < graph->code_blocks && graph->blocks.items[edge->to].start == target)
            return edge;
    uint32_t dispatch = graph->blocks.items[block].dispatch;
    return dispatch == HL_NONE ? NULL : hl_graph_edge_between(graph, block, dispatch);
}

/* The steps of an entry that are still to be taken. */
typedef struct steps {
    const hl_branch *next, *end;
    bool stops_before_latch;
} steps;

/* Takes a step if the edge completes it. NULL where the walk ends. */
static const hl_graph_edge *next_edge(const hl_graph *graph, uint32_t number, steps *left)
{
    const hl_basic_block *block = &graph->blocks.items[number];
    const hl_branch *step = left->next;
    if (block->end == HL_FALLS_THROUGH || block->end == HL_ENDS_IN_CALL)
        return step < left->end || left->stops_before_latch ? edge_onward(graph, number) : NULL;
    if (step == left->end || (block->end != HL_DISPATCHES && block->last != step->pc))
        return NULL;
    const hl_graph_edge *edge = step->kind == HL_NOT_TAKEN ? edge_onward(graph, number)
                                : step->next               ? edge_to(graph, number, step->next)
                                                           : NULL;
    left->next += edge && edge->to < graph->code_blocks;
    return edge;
}

/* A path that was cut may start at a block's branch. It is then taken to run all of the block. */
static uint32_t block_of_head(const hl_graph *graph, hl_location head)
{
    uint32_t number = hl_graph_block_at(graph, head);
    const hl_basic_block *block = number == HL_NONE ? NULL : &graph->blocks.items[number];
    return block && head - block->location <= block->last - block->start ? number : HL_NONE;
}

bool hl_graph_walks_add_entry(hl_graph_walks *walks, const hl_code_graph *code,
                              const hl_graph *graph, const hl_spelled_table *table,
                              const hl_spelled_entry *entry)
{
    uint32_t start = block_of_head(graph, hl_code_graph_locate(code, entry->head, entry->seen_at));
    if (start == HL_NONE || !entry->length)
        return true;
    hl_graph_walk walk = {start, start, walks->edges.count, .count = (double)entry->estimate};
    const hl_branch *first = table->steps.items + entry->first_step;
    steps left = {first, first + entry->length, first[entry->length - 1].pc != entry->latch};
    uint64_t instructions = 0;
    for (const hl_graph_edge *edge; (edge = next_edge(graph, walk.end, &left)); walk.length++) {
        if (!hl_array_push(&walks->edges, (uint32_t)(edge - graph->edges.items)))
            return false;
        instructions += graph->blocks.items[walk.end].length;
        walk.end = edge->to;
    }
    const hl_basic_block *end = &graph->blocks.items[walk.end];
    instructions += left.next < left.end ? end->length : 0;
    walk.ends_in_jump = left.next < left.end && end->end == HL_ENDS_IN_IJUMP;
    if (table->counts_instructions)
        walk.count /= (double)hl_most(instructions, 1);
    return hl_array_push(&walks->list, walk);
}

double *hl_graph_walks_flows(const hl_graph_walks *walks, const hl_graph *graph)
{
    double *flows = calloc(graph->edges.count + 1, sizeof *flows);
    for (size_t i = 0; flows && i < walks->list.count; i++) {
        const hl_graph_walk *walk = &walks->list.items[i];
        for (size_t j = walk->first; j < walk->first + walk->length; j++)
            flows[walks->edges.items[j]] += walk->count;
    }
    return flows;
}

bool hl_graph_walks_count(const hl_graph_walks *walks, hl_graph *graph)
{
    double *counts = hl_graph_walks_flows(walks, graph);
    if (!counts)
        return false;
    for (size_t i = 0; i < graph->edges.count; i++) {
        hl_graph_edge *edge = &graph->edges.items[i];
        hl_basic_block *block = &graph->blocks.items[edge->from];
        edge->count = (uint64_t)round(counts[i]);
        block->count += edge->count;
        block->instructions = block->count * block->length;
    }
    free(counts);
    return true;
}

void hl_graph_walks_free(hl_graph_walks *walks)
{
    free(walks->list.items);
    free(walks->edges.items);
}
