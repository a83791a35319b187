/* Takes blocks and edges from the loop finder's graph, so their counts are exact. */
#include "sim/paths/iteration_graph.h"

#include <stdlib.h>

#include "common/search.h"
#include "sim/paths/loop_body.h"

typedef struct part {
    hl_flow_block block;
    uint64_t weight; /* the heaviest are drawn */
} part;

typedef struct drawing {
    hl_flow_graph *graph;
    const hl_loops *loops;
    const hl_loop *loop;
    const hl_iteration *iterations;
    size_t count;
} drawing;

/* The block must lie in the loop. */
static hl_flow_block part_at(const drawing *d, const hl_basic_block *block)
{
    const hl_loop *inner = hl_loop_part_of(d->loops, d->loop, block);
    if (inner != d->loop)
        return (hl_flow_block){inner->head, inner->test, .kind = HL_FLOW_INNER_LOOP};
    return (hl_flow_block){block->start, block->last, block->start == d->loop->head,
                           block->end == HL_DISPATCHES ? HL_FLOW_DISPATCH : HL_FLOW_CODE};
}

static hl_triple key_of(hl_flow_block block)
{
    return (hl_triple){.a = block.start, .b = block.kind};
}

static bool is_step(hl_flow_block block, const hl_iteration_step *step)
{
    return step->inner ? block.kind == HL_FLOW_INNER_LOOP && block.start == step->inner->head
                       : block.kind == HL_FLOW_CODE && block.start == step->start;
}

/* The number of steps, if the block is none of them. */
static size_t find_step(const hl_iteration *iteration, hl_flow_block block)
{
    size_t i = 0;
    while (i < iteration->steps.count && !is_step(block, &iteration->steps.items[i]))
        i++;
    return i;
}

static int heaviest_first(const void *left, const void *right)
{
    const part *a = left, *b = right;
    if (a->weight != b->weight)
        return hl_compare(b->weight, a->weight);
    return a->block.is_head != b->block.is_head ? b->block.is_head - a->block.is_head
                                                : hl_compare(a->block.start, b->block.start);
}

static bool choose_blocks(const drawing *d, size_t *all)
{
    const hl_graph *graph = hl_loops_graph(d->loops);
    HL_ARRAY(part) parts = {0};
    bool fits = hl_array_reserve(&parts, 1);
    for (size_t i = 0; fits && i < graph->blocks.count; i++) {
        const hl_basic_block *block = &graph->blocks.items[i];
        const hl_loop *holder = hl_loop_part_of(d->loops, d->loop, block);
        if (!holder || (holder != d->loop && block->start != holder->head))
            continue;
        part added = {part_at(d, block), holder == d->loop ? block->count : holder->trips.entries};
        if (added.block.is_head ||
            find_step(d->iterations, added.block) < d->iterations->steps.count)
            added.weight = UINT64_MAX;
        fits = hl_array_push(&parts, added);
    }
    if (fits)
        qsort(parts.items, parts.count, sizeof(part), heaviest_first);
    for (size_t i = 0; fits && i < parts.count; i++) {
        uint32_t number;
        if (i < HL_MOST_DRAWN_BLOCKS || parts.items[i].weight == UINT64_MAX)
            fits = hl_numbering_get(&d->graph->starts, key_of(parts.items[i].block), &number) &&
                   (number < d->graph->blocks.count ||
                    hl_array_push(&d->graph->blocks, parts.items[i].block));
    }
    *all = parts.count;
    free(parts.items);
    return fits;
}

static bool dispatches(const hl_iteration_step *step)
{
    return step->has_branch && step->branch.kind == HL_IJUMP && !step->branch.next;
}

/* An iteration has no step for a dispatch block. */
static bool takes(const hl_iteration *iteration, hl_flow_block from, hl_flow_block to,
                  const hl_graph_edge *edge, uint64_t target)
{
    const hl_iteration_step *steps = iteration->steps.items;
    size_t count = iteration->steps.count;
    size_t at = find_step(iteration, from.kind == HL_FLOW_DISPATCH ? to : from);
    if (at == count)
        return false;
    if (from.kind == HL_FLOW_DISPATCH)
        return !at || dispatches(&steps[at - 1]);
    if (to.kind == HL_FLOW_DISPATCH)
        return dispatches(&steps[at]) || (steps[at].inner && at + 1 == count);
    if (at + 1 < count)
        return !edge->ends_trip && is_step(to, &steps[at + 1]);
    return edge->ends_trip && (!steps[at].branch.next || steps[at].branch.next == target);
}

static bool add_edge(const drawing *d, const hl_graph_edge *edge)
{
    const hl_basic_block *blocks = hl_loops_graph(d->loops)->blocks.items;
    hl_flow_block from = part_at(d, &blocks[edge->from]), to = part_at(d, &blocks[edge->to]);
    hl_flow_edge added = {.runs_on = edge->branch == HL_NONE || from.kind != HL_FLOW_CODE};
    if (!hl_numbering_find(&d->graph->starts, key_of(from), &added.from) ||
        !hl_numbering_find(&d->graph->starts, key_of(to), &added.to))
        return true;
    if (!added.runs_on)
        added.kind = hl_loops_branches(d->loops)->branches.items[edge->branch].branch.kind;
    added.runs_on |= !hl_kind_stays_in_frame(added.kind);
    added.count = edge->count;
    for (size_t i = 0; i < d->count && i < HL_MARKED_PATHS; i++)
        added.marks |= (uint32_t)takes(&d->iterations[i], from, to, edge, blocks[edge->to].start)
                       << i;
    return hl_flow_graph_add_edge(d->graph, added);
}

hl_status hl_iteration_graph_build(hl_loop_graph *drawn, const hl_loops *loops, const hl_loop *loop,
                                   const hl_iteration *iterations, size_t count,
                                   hl_sources *sources, size_t *blocks, hl_error *err)
{
    drawing d = {&drawn->graph, loops, loop, iterations, count};
    const hl_graph *graph = hl_loops_graph(loops);
    bool fits = choose_blocks(&d, blocks);
    for (size_t i = 0; fits && i < graph->edges.count; i++)
        if (graph->edges.items[i].loop == loop->number)
            fits = add_edge(&d, &graph->edges.items[i]);
    return fits ? hl_loop_graph_list(drawn, sources, loop->seen_at, err) : hl_fail_memory(err);
}
