/* A block starts wherever some branch leads. The paths are then walked through those blocks. */
#include "sim/paths/flow_graph.h"

#include <stdlib.h>

#include "common/search.h"
#include "sim/paths/listing.h"

/* One past its last step, that is where the path leads; its own head if it does not say. */
static hl_triple start_of(const hl_profile *profile, const hl_path *path, size_t step)
{
    if (step < path->length || path->end == HL_END_BEFORE_BRANCH)
        return (hl_triple){.a = hl_path_block_start(profile, path, step)};
    return (hl_triple){.a = hl_path_knows_target(path, step - 1)
                                ? hl_profile_step(profile, path, step - 1)->next
                                : path->head};
}

static bool has_room(const hl_flow_graph *graph, const hl_profile *profile, const hl_path *path,
                     size_t most_blocks)
{
    size_t added = 0;
    uint32_t number;
    for (size_t step = 0; step < path->length + (size_t)!path->closed; step++)
        added += !hl_numbering_find(&graph->starts, start_of(profile, path, step), &number);
    return !added || graph->starts.keys.count + added <= most_blocks;
}

static bool admit(hl_flow_graph *graph, const hl_profile *profile, const hl_path *path)
{
    uint32_t number;
    for (size_t step = 0; step <= path->length; step++)
        if (!hl_numbering_get(&graph->starts, start_of(profile, path, step), &number))
            return false;
    graph->count += path->count;
    return hl_array_push(&graph->paths, path);
}

static int compare_blocks(const void *left, const void *right)
{
    return hl_compare(((const hl_flow_block *)left)->start, ((const hl_flow_block *)right)->start);
}

static bool make_blocks(hl_flow_graph *graph)
{
    if (!hl_array_reserve(&graph->blocks, graph->starts.keys.count))
        return false;
    for (size_t i = 0; i < graph->starts.keys.count; i++) {
        uint64_t start = graph->starts.keys.items[i].a;
        graph->blocks.items[graph->blocks.count++] = (hl_flow_block){.start = start, .last = start};
    }
    qsort(graph->blocks.items, graph->blocks.count, sizeof(hl_flow_block), compare_blocks);
    return true;
}

static uint32_t block_at(const hl_flow_graph *graph, uint64_t address)
{
    return (uint32_t)hl_array_count_up_to(&graph->blocks, address) - 1;
}

bool hl_flow_graph_add_edge(hl_flow_graph *graph, hl_flow_edge edge)
{
    hl_triple key = {edge.from, edge.to, edge.runs_on ? HL_KIND_COUNT : edge.kind};
    uint32_t number;
    if (!hl_numbering_get(&graph->edge_numbers, key, &number))
        return false;
    if (number == graph->edges.count)
        return hl_array_push(&graph->edges, edge);
    graph->edges.items[number].count += edge.count;
    graph->edges.items[number].marks |= edge.marks;
    return true;
}

static bool take_edge(hl_flow_graph *graph, hl_flow_edge edge, size_t path)
{
    edge.count = graph->paths.items[path]->count;
    edge.marks = path < HL_MARKED_PATHS ? 1U << path : 0;
    return hl_flow_graph_add_edge(graph, edge);
}

static bool walk(hl_flow_graph *graph, const hl_profile *profile, size_t number)
{
    const hl_path *path = graph->paths.items[number];
    hl_flow_block *blocks = graph->blocks.items;
    uint32_t at = block_at(graph, start_of(profile, path, 0).a);
    blocks[at].is_head = true;
    for (size_t step = 0; step < path->length; step++) {
        const hl_branch *branch = hl_profile_step(profile, path, step);
        for (uint32_t end = block_at(graph, branch->pc); at < end; at++) {
            blocks[at].last = blocks[at + 1].start - 1;
            if (!take_edge(graph, (hl_flow_edge){at, at + 1, .runs_on = true}, number))
                return false;
        }
        blocks[at].last = branch->pc;
        if (!hl_path_knows_target(path, step))
            return true;
        uint32_t next = block_at(graph, start_of(profile, path, step + 1).a);
        if (!take_edge(graph, (hl_flow_edge){at, next, .kind = branch->kind}, number))
            return false;
        at = next;
    }
    blocks[at].is_head |= path->end != HL_END_BEFORE_BRANCH;
    return true;
}

hl_status hl_flow_graph_build(hl_flow_graph *graph, const hl_profile *profile, const hl_path *first,
                              const hl_ranking *ranking, size_t most_blocks, hl_error *err)
{
    bool fits = admit(graph, profile, first);
    for (size_t i = 0; fits && i < ranking->paths.count; i++) {
        const hl_path *path = ranking->paths.items[i];
        if (!has_room(graph, profile, path, most_blocks))
            most_blocks = 0; /* what room is left would go to scraps of colder paths */
        else if (path != first)
            fits = admit(graph, profile, path);
    }
    fits = fits && make_blocks(graph);
    for (size_t i = 0; fits && i < graph->paths.count; i++)
        fits = walk(graph, profile, i);
    return fits ? HL_OK : hl_fail_memory(err);
}

uint64_t hl_flow_graph_leaving(const hl_flow_graph *graph, uint32_t block)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < graph->edges.count; i++)
        sum += graph->edges.items[i].from == block ? graph->edges.items[i].count : 0;
    return sum;
}

static int highest_first(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a < b) - (a > b);
}

uint64_t hl_flow_graph_hottest(const hl_flow_graph *graph, size_t top)
{
    uint64_t counts[HL_MARKED_PATHS], sum = 0;
    size_t marked = hl_least(graph->paths.count, HL_MARKED_PATHS);
    for (size_t i = 0; i < marked; i++)
        counts[i] = graph->paths.items[i]->count;
    qsort(counts, marked, sizeof *counts, highest_first);
    for (size_t i = 0; i < marked && i < top; i++)
        sum += counts[i];
    return sum;
}

void hl_flow_graph_free(hl_flow_graph *graph)
{
    free(graph->blocks.items);
    free(graph->edges.items);
    free(graph->paths.items);
    hl_numbering_free(&graph->starts);
    hl_numbering_free(&graph->edge_numbers);
}
