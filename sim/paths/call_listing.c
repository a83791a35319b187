/* Copies the subtrees that pass into a new tree, in one sweep, since parents precede children. */
#include "sim/paths/call_listing.h"

#include <math.h>
#include <stdlib.h>

static bool passes(const hl_code_filter *filter, hl_symbols *symbols,
                   const hl_function_info *function)
{
    if (filter->loop) {
        hl_place head = hl_symbols_place(symbols, filter->loop, function->seen_at);
        hl_place entry = hl_symbols_place(symbols, function->entry, function->seen_at);
        if (!hl_place_same_function(&head, &entry))
            return false;
    }
    return hl_code_filter_passes_names(filter, function->label, function->module);
}

/* Finds the node with that parent, function and thread, or adds it without any cost. */
static bool find_node(hl_call_tree *tree, hl_call_node node, uint32_t *number)
{
    node.cost = (hl_call_cost){0};
    return hl_numbering_get(&tree->node_numbers,
                            (hl_triple){node.parent, node.function, node.thread}, number) &&
           (*number < tree->nodes.count || hl_array_push(&tree->nodes, node));
}

/* `copies` has, for each earlier node, its number in `to`, or HL_NO_NODE if it was left out. */
static bool copy_node(hl_call_tree *to, hl_call_node node, const bool *wanted,
                      const uint32_t *copies, uint32_t *copy)
{
    *copy = HL_NO_NODE;
    if (node.parent == HL_NO_NODE)
        return true;
    node.parent = copies[node.parent];
    if (node.parent == HL_NO_NODE) {
        if (!wanted[node.function])
            return true;
        hl_call_node root = {.thread = node.thread, .parent = HL_NO_NODE};
        if (!find_node(to, root, &node.parent))
            return false;
        to->nodes.items[node.parent].cost.inclusive += node.cost.inclusive;
    }
    if (!find_node(to, node, copy))
        return false;
    hl_call_cost *sum = &to->nodes.items[*copy].cost;
    sum->calls += node.cost.calls;
    sum->exclusive += node.cost.exclusive;
    sum->inclusive += node.cost.inclusive;
    sum->recursive |= node.cost.recursive;
    return true;
}

static bool copy_passing(hl_call_tree *to, const hl_call_tree *from, const hl_code_filter *filter)
{
    const hl_function_table *table = &from->functions;
    bool *wanted = calloc(table->functions.count + 1, sizeof *wanted);
    uint32_t *copies = calloc(from->nodes.count + 1, sizeof *copies);
    bool fits = wanted && copies;
    for (size_t i = 0; fits && i < table->functions.count; i++)
        wanted[i] = passes(filter, table->symbols, &table->functions.items[i]);
    for (size_t i = 0; fits && i < from->nodes.count; i++)
        fits = copy_node(to, from->nodes.items[i], wanted, copies, &copies[i]);
    for (size_t i = 0; fits && i < from->totals.count; i++)
        if (wanted[from->totals.items[i].function])
            fits = hl_array_push(&to->totals, from->totals.items[i]);
    free(wanted);
    free(copies);
    return fits;
}

static uint64_t instructions_in(const hl_call_tree *tree)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < tree->nodes.count; i++)
        sum += tree->nodes.items[i].cost.exclusive;
    return sum;
}

hl_status hl_call_listing_make(hl_call_listing *listing, const hl_call_tree *tree,
                               const hl_call_query *query, hl_error *err)
{
    *listing = (hl_call_listing){.tree = tree, .filtered.functions = tree->functions};
    uint64_t whole = query->whole;
    if (hl_code_filter_is_set(&query->filter)) {
        if (!copy_passing(&listing->filtered, tree, &query->filter))
            return hl_fail_memory(err);
        listing->tree = &listing->filtered;
        whole = instructions_in(listing->tree);
    }
    uint64_t least = (uint64_t)ceil((double)whole * query->min_share / 100);
    if (instructions_in(listing->tree) < least)
        return HL_OK;
    return (query->flat ? hl_call_tree_list_totals : hl_call_tree_list_nodes)(listing->tree, least,
                                                                              &listing->rows, err);
}

void hl_call_listing_free(hl_call_listing *listing)
{
    listing->filtered.functions = (hl_function_table){0};
    hl_call_tree_free(&listing->filtered);
    free(listing->rows.items);
}
