/* Stores the tree and lists it. Nothing here recurses, as a tree can be of any depth. */
#include "sim/paths/call_tree.h"

#include <stdlib.h>

#include "common/search.h"

static bool add_node(hl_call_tree *tree, hl_call_node node, uint32_t *number)
{
    if (node.parent != HL_NO_NODE) {
        hl_call_total total = {.thread = node.thread, .function = node.function};
        if (!hl_numbering_get(&tree->total_numbers, (hl_triple){node.thread, node.function, 0},
                              &node.total) ||
            (node.total == tree->totals.count && !hl_array_push(&tree->totals, total)))
            return false;
    }
    return hl_array_push(&tree->nodes, node) &&
           hl_numbering_add(&tree->node_numbers,
                            (hl_triple){node.parent, node.function, node.thread}, number);
}

bool hl_call_tree_root(hl_call_tree *tree, uint32_t thread, uint32_t *node)
{
    return add_node(tree, (hl_call_node){.thread = thread, .parent = HL_NO_NODE}, node);
}

bool hl_call_tree_is_on_stack(const hl_call_tree *tree, uint32_t thread, uint32_t function)
{
    uint32_t total;
    return hl_numbering_find(&tree->total_numbers, (hl_triple){thread, function, 0}, &total) &&
           tree->totals.items[total].depth;
}

/* The node of a function on the way from the root to `node`, or else HL_NO_NODE. */
static uint32_t find_ancestor(const hl_call_tree *tree, uint32_t node, uint32_t function)
{
    const hl_call_node *nodes = tree->nodes.items;
    if (hl_call_tree_is_on_stack(tree, nodes[node].thread, function))
        for (; nodes[node].parent != HL_NO_NODE; node = nodes[node].parent)
            if (nodes[node].function == function)
                return node;
    return HL_NO_NODE;
}

static bool find_callee(hl_call_tree *tree, uint32_t from, uint32_t function, uint32_t *node)
{
    uint32_t thread = tree->nodes.items[from].thread;
    if (hl_numbering_find(&tree->node_numbers, (hl_triple){from, function, thread}, node))
        return true;
    *node = find_ancestor(tree, from, function);
    if (*node == HL_NO_NODE)
        return add_node(
            tree, (hl_call_node){.thread = thread, .function = function, .parent = from}, node);
    tree->nodes.items[*node].cost.recursive = true;
    return true;
}

bool hl_call_tree_link(hl_call_tree *tree, uint32_t from, uint64_t pc, uint32_t function,
                       uint64_t time, uint32_t *link)
{
    hl_triple key = {from, pc, function};
    hl_call_link added = {.pc = pc, .seen_at = time, .from = from};
    return hl_numbering_find(&tree->link_numbers, key, link) ||
           (find_callee(tree, from, function, &added.to) && hl_array_push(&tree->links, added) &&
            hl_numbering_add(&tree->link_numbers, key, link));
}

bool hl_call_tree_site(hl_call_tree *tree, uint32_t function, uint64_t pc, uint64_t time,
                       uint32_t *site)
{
    return hl_numbering_get(&tree->site_numbers, (hl_triple){function, pc, 0}, site) &&
           (*site < tree->sites.count ||
            hl_array_push(&tree->sites, (hl_call_site){pc, time, 0, function}));
}

void hl_call_tree_finish(hl_call_tree *tree)
{
    hl_call_node *nodes = tree->nodes.items;
    for (size_t i = 0; i < tree->links.count; i++)
        nodes[tree->links.items[i].to].cost.calls += tree->links.items[i].calls;
    for (size_t i = tree->nodes.count; i--;) {
        hl_call_cost *cost = &nodes[i].cost;
        cost->inclusive += cost->exclusive;
        if (nodes[i].parent == HL_NO_NODE)
            continue;
        nodes[nodes[i].parent].cost.inclusive += cost->inclusive;
        hl_call_cost *total = &tree->totals.items[nodes[i].total].cost;
        total->calls += cost->calls;
        total->exclusive += cost->exclusive;
        total->recursive |= cost->recursive;
    }
}

/* Sorted, these bring each group together with its heaviest member first. */
typedef struct ranked {
    uint64_t group, weight;
    uint32_t number;
} ranked;

typedef HL_ARRAY(ranked) ranking;

static int compare_ranked(const void *left, const void *right)
{
    const ranked *a = left;
    const ranked *b = right;
    if (a->group != b->group)
        return hl_compare(a->group, b->group);
    return a->weight != b->weight ? hl_compare(b->weight, a->weight)
                                  : hl_compare(a->number, b->number);
}

/* Pushes a group's members so that the heaviest comes off first. Room has been reserved. */
static void push_group(const ranking *sorted, uint64_t group, uint32_t depth, hl_call_rows *pending)
{
    size_t end = hl_array_count_up_to(sorted, group);
    for (size_t i = end; i && sorted->items[i - 1].group == group; i--)
        pending->items[pending->count++] =
            (hl_call_row){sorted->items[i - 1].number, depth, i == end};
}

hl_status hl_call_tree_list_nodes(const hl_call_tree *tree, uint64_t least, hl_call_rows *rows,
                                  hl_error *err)
{
    ranking sorted = {0};
    hl_call_rows pending = {0};
    bool fits = hl_array_reserve(&sorted, 1);
    for (uint32_t i = 0; fits && i < tree->nodes.count; i++) {
        const hl_call_node *node = &tree->nodes.items[i];
        if (node->parent == HL_NO_NODE)
            fits = hl_array_push(&sorted, (ranked){HL_NO_NODE, UINT32_MAX - node->thread, i});
        else if (node->cost.inclusive >= least)
            fits = hl_array_push(&sorted, (ranked){node->parent, node->cost.inclusive, i});
    }
    fits = fits && hl_array_reserve(&pending, sorted.count) && hl_array_reserve(rows, sorted.count);
    if (fits) {
        qsort(sorted.items, sorted.count, sizeof(ranked), compare_ranked);
        push_group(&sorted, HL_NO_NODE, 0, &pending);
    }
    while (pending.count) {
        hl_call_row row = rows->items[rows->count++] = pending.items[--pending.count];
        push_group(&sorted, row.number, row.depth + 1, &pending);
    }
    free(sorted.items);
    free(pending.items);
    return fits ? HL_OK : hl_fail_memory(err);
}

hl_status hl_call_tree_list_totals(const hl_call_tree *tree, uint64_t least, hl_call_rows *rows,
                                   hl_error *err)
{
    ranking sorted = {0};
    bool fits = hl_array_reserve(&sorted, 1);
    for (uint32_t i = 0; fits && i < tree->totals.count; i++) {
        const hl_call_total *total = &tree->totals.items[i];
        if (total->cost.inclusive >= least)
            fits = hl_array_push(&sorted, (ranked){total->thread, total->cost.inclusive, i});
    }
    if (fits)
        qsort(sorted.items, sorted.count, sizeof(ranked), compare_ranked);
    for (size_t i = 0; fits && i < sorted.count; i++)
        fits = hl_array_push(rows, (hl_call_row){.number = sorted.items[i].number});
    free(sorted.items);
    return fits ? HL_OK : hl_fail_memory(err);
}

void hl_call_tree_free(hl_call_tree *tree)
{
    hl_function_table_free(&tree->functions);
    free(tree->nodes.items);
    free(tree->totals.items);
    free(tree->links.items);
    free(tree->sites.items);
    hl_numbering_free(&tree->node_numbers);
    hl_numbering_free(&tree->total_numbers);
    hl_numbering_free(&tree->link_numbers);
    hl_numbering_free(&tree->site_numbers);
}
