/*
 * A block starts wherever a branch leads. A trace holds every branch, taken or not, so the code
 * from there runs straight to the next branch in order of address.
 *
 * A trace counts instructions only from a target to the next branch. Where a block falls through,
 * its length is the difference of two such stretches:
 *
 *     0x100  mov      5 instructions from here to the branch  |  so this block has 2,
 *     0x104  mov                                              |
 *     0x108  add      3 from here                             |  and this one 3
 *     0x10c  cmp                                              |
 *     0x110  jne 0x108                                        |
 */
#include "models/loops/graph.h"

#include <stdlib.h>

#include "common/search.h"

/* An address at which a block must start, or at which one ends in a branch. */
typedef struct boundary {
    hl_location location;
    uint32_t branch;
    bool is_end;
} boundary;

typedef HL_ARRAY(boundary) boundaries;

static int compare_boundaries(const void *left, const void *right)
{
    const boundary *a = left, *b = right;
    if (a->location != b->location)
        return hl_compare(a->location, b->location);
    return a->is_end != b->is_end ? a->is_end - b->is_end : hl_compare(a->branch, b->branch);
}

/* A trap comes and goes in the middle of a block. */
static bool list_boundaries(boundaries *list, const hl_branch_set *set)
{
    if (!hl_array_reserve(list, 2 * set->branches.count + 1))
        return false;
    for (uint32_t i = 0; i < set->branches.count; i++) {
        const hl_executed_branch *each = &set->branches.items[i];
        if (each->branch.kind != HL_TRAP)
            list->items[list->count++] = (boundary){each->from, i, true};
        if (each->branch.kind != HL_TRAP_RET)
            list->items[list->count++] = (boundary){each->to, i, false};
    }
    qsort(list->items, list->count, sizeof(boundary), compare_boundaries);
    return true;
}

static hl_block_end end_of(hl_kind kind)
{
    static const hl_block_end by_kind[HL_KIND_COUNT] = {
        [HL_TAKEN] = HL_ENDS_IN_TEST, [HL_NOT_TAKEN] = HL_ENDS_IN_TEST,
        [HL_JUMP] = HL_ENDS_IN_JUMP,  [HL_IJUMP] = HL_ENDS_IN_IJUMP,
        [HL_CALL] = HL_ENDS_IN_CALL,  [HL_ICALL] = HL_ENDS_IN_CALL,
        [HL_RET] = HL_ENDS_IN_RETURN, [HL_TRAP_RET] = HL_ENDS_IN_RETURN,
    };
    return by_kind[kind];
}

static hl_location last_location(const hl_basic_block *block)
{
    return block->location + (block->last - block->start);
}

/* Code that the trace starts in has no known start, so its block starts at its branch. */
static bool needs_block(const hl_graph *graph, boundary at)
{
    if (!graph->blocks.count)
        return true;
    const hl_basic_block *open = &graph->blocks.items[graph->blocks.count - 1];
    if (!at.is_end)
        return open->location != at.location;
    return open->end != HL_FALLS_THROUGH && last_location(open) != at.location;
}

/* For now, a block's `length` reaches to the next branch, and `count` leaves out falls into it. */
static bool make_blocks(hl_graph *graph, const hl_landings *landings, const boundaries *list)
{
    for (const boundary *at = list->items; at < list->items + list->count; at++) {
        const hl_executed_branch *branch = &landings->set->branches.items[at->branch];
        uint64_t address = at->is_end ? branch->branch.pc : branch->branch.next;
        if (needs_block(graph, *at) &&
            !hl_array_push(&graph->blocks, (hl_basic_block){
                                               .location = at->location,
                                               .start = address,
                                               .last = address,
                                               .seen_at = branch->seen_at,
                                               .is_entry = hl_function_map_is_entry(
                                                   landings->functions, at->location),
                                               .dispatch = HL_NONE,
                                           }))
            return false;
        hl_basic_block *block = &graph->blocks.items[graph->blocks.count - 1];
        hl_branch_blocks *of_branch = &graph->of_branches.items[at->branch];
        *(at->is_end ? &of_branch->from : &of_branch->to) = (uint32_t)graph->blocks.count - 1;
        if (at->is_end) {
            block->last = block->start + (at->location - block->location);
            if (block->end != HL_ENDS_IN_TEST || branch->branch.kind != HL_RET)
                block->end = end_of(branch->branch.kind);
            block->seen_at = branch->seen_at;
            block->instructions += branch->instructions;
            if (block->length) /* what else a trace starts with lies before the block */
                block->instructions -=
                    hl_excess(branch->opening_insns, branch->openings * block->length);
        } else {
            block->count += branch->followed;
            block->length = branch->insns_after ? branch->insns_after : block->length;
        }
    }
    graph->code_blocks = graph->blocks.count;
    return true;
}

static bool add_edge(hl_graph *graph, const hl_function_map *functions, hl_graph_edge edge)
{
    if (edge.from == HL_NONE)
        return true;
    const hl_basic_block *from = &graph->blocks.items[edge.from],
                         *to = &graph->blocks.items[edge.to];
    edge.leaves_function =
        to->is_entry && !hl_function_map_holds_both(functions, from->location, to->location);
    return hl_array_push(&graph->edges, edge);
}

/* The block that ends a stretch gives up the instructions of those that fall into it. */
static bool add_falls(hl_graph *graph, const hl_function_map *functions)
{
    uint64_t given = 0;
    for (uint32_t i = 0; i < graph->blocks.count; i++) {
        hl_basic_block *block = &graph->blocks.items[i];
        if (block->end != HL_FALLS_THROUGH || !block->count || i + 1 == graph->blocks.count) {
            block->instructions = hl_excess(block->instructions, given);
            given = 0;
            continue;
        }
        hl_basic_block *next = block + 1;
        block->last = block->start + (next->location - block->location) - 1;
        block->length = next->length ? (uint32_t)hl_excess(block->length, next->length) : 0;
        block->instructions = block->count * block->length;
        given += block->instructions;
        next->count += block->count;
        if (!add_edge(graph, functions, (hl_graph_edge){i, i + 1, block->count, .branch = HL_NONE}))
            return false;
    }
    return true;
}

static bool add_branch(hl_graph *graph, const hl_landings *landings, uint32_t number)
{
    const hl_executed_branch *each = &landings->set->branches.items[number];
    hl_branch_role role = landings->functions->roles.items[number];
    if (each->branch.kind == HL_TRAP) {
        uint32_t block = hl_graph_block_at(graph, each->from);
        while (block < graph->blocks.count && graph->blocks.items[block].end == HL_FALLS_THROUGH)
            block++;
        if (block < graph->blocks.count)
            graph->blocks.items[block].instructions += each->instructions;
        return true;
    }
    bool stays = hl_kind_stays_in_frame(each->branch.kind);
    if (role.escapes || (!stays && role.call == HL_NONE))
        return true;
    hl_graph_edge edge = {
        .from = graph->of_branches.items[stays ? number : role.call].from,
        .to = graph->of_branches.items[number].to,
        .count = each->count,
        .branch = stays ? number : HL_NONE,
        .kind = (uint8_t)each->branch.kind,
    };
    graph->blocks.items[edge.to].follows_call |= !stays;
    return add_edge(graph, landings->functions, edge);
}

/*
 * A longjmp lands at the test after setjmp, which the trip has passed before. That is no loop, so
 * the edge leads on to where the test goes.
 */
static bool add_landing(hl_graph *graph, const hl_landings *landings, size_t number)
{
    hl_triple landing = landings->found.keys.items[number];
    const hl_executed_branch *following = &landings->set->branches.items[landing.c];
    uint32_t to = graph->of_branches.items[landing.b].to;
    bool follows_setjmp = graph->blocks.items[to].follows_call &&
                          graph->blocks.items[to].end == HL_ENDS_IN_TEST &&
                          hl_kind_is_conditional(following->branch.kind);
    hl_graph_edge edge = {
        .from = hl_graph_block_at(graph, landing.a),
        .to = follows_setjmp ? graph->of_branches.items[landing.c].to : to,
        .count = landings->counts.items[number],
        .branch = HL_NONE,
    };
    return add_edge(graph, landings->functions, edge);
}

static bool add_conditional_returns(hl_graph *graph, const hl_branch_set *set)
{
    for (uint32_t i = 0; i < set->branches.count; i++) {
        const hl_executed_branch *each = &set->branches.items[i];
        uint32_t from = graph->of_branches.items[i].from;
        if (each->branch.kind != HL_RET || graph->blocks.items[from].end != HL_ENDS_IN_TEST)
            continue;
        hl_basic_block returns = {.end = HL_ENDS_IN_RETURN, .dispatch = HL_NONE};
        hl_graph_edge edge = {from, hl_graph_return_block(graph), each->count, .branch = i,
                              .kind = HL_RET};
        if ((graph->blocks.count == graph->code_blocks &&
             !hl_array_push(&graph->blocks, returns)) ||
            !hl_array_push(&graph->edges, edge))
            return false;
    }
    return true;
}

bool hl_graph_build(hl_graph *graph, const hl_landings *landings)
{
    boundaries list = {0};
    bool fits = hl_array_reserve(&graph->edges, 1) &&
                hl_array_extend(&graph->of_branches, landings->set->branches.count) &&
                list_boundaries(&list, landings->set) && make_blocks(graph, landings, &list);
    free(list.items);
    for (uint32_t i = 0; fits && i < landings->set->branches.count; i++)
        fits = add_branch(graph, landings, i);
    for (size_t i = 0; fits && i < landings->counts.count; i++)
        fits = add_landing(graph, landings, i);
    if (!fits || !add_falls(graph, landings->functions) ||
        !add_conditional_returns(graph, landings->set))
        return false;
    hl_graph_index_edges(graph);
    return true;
}

static int compare_ends(const void *left, const void *right)
{
    const hl_graph_edge *a = left, *b = right;
    return hl_compare((uint64_t)a->from << 32 | a->to, (uint64_t)b->from << 32 | b->to);
}

void hl_graph_index_edges(hl_graph *graph)
{
    hl_graph_edge *edges = graph->edges.items;
    hl_basic_block *blocks = graph->blocks.items;
    qsort(edges, graph->edges.count, sizeof *edges, compare_ends);
    for (size_t i = 0; i < graph->blocks.count; i++)
        blocks[i].first_edge = blocks[i].edge_count = blocks[i].ways_in = 0;
    uint32_t kept = 0;
    for (size_t i = 0; i < graph->edges.count; i++) {
        if (kept && compare_ends(&edges[kept - 1], &edges[i]) == 0) {
            edges[kept - 1].count += edges[i].count;
            continue;
        }
        if (!blocks[edges[i].from].edge_count++)
            blocks[edges[i].from].first_edge = kept;
        blocks[edges[i].to].ways_in++;
        edges[kept++] = edges[i];
    }
    graph->edges.count = kept;
}

uint32_t hl_graph_block_at(const hl_graph *graph, hl_location location)
{
    size_t count =
        hl_count_up_to(location, graph->blocks.items, graph->code_blocks, sizeof(hl_basic_block));
    return (uint32_t)count - 1;
}

const hl_graph_edge *hl_graph_edge_between(const hl_graph *graph, uint32_t from, uint32_t to)
{
    const hl_basic_block *block = &graph->blocks.items[from];
    return bsearch(&(hl_graph_edge){.from = from, .to = to}, graph->edges.items + block->first_edge,
                   block->edge_count, sizeof(hl_graph_edge), compare_ends);
}

void hl_graph_free(hl_graph *graph)
{
    free(graph->blocks.items);
    free(graph->edges.items);
    free(graph->of_branches.items);
}
