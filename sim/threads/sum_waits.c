/* Adds up waits by their whole stack and their object, and from that by site or as a tree. */
#include "sim/threads/sum_waits.h"

#include <string.h>
#include <xxhash.h>

#include "sim/threads/grouping.h"

/* Until they are folded, `site` holds a stack. */
static bool add_thread(hl_wait_sites *totals, hl_numbering *keys, hl_thread_run *run,
                       const hl_thread *thread, const hl_selection *selection)
{
    for (size_t i = hl_first_wait_from(thread, selection->start);
         i < thread->waits.count && thread->waits.items[i].start < selection->end; i++) {
        const hl_wait *wait = &thread->waits.items[i];
        uint64_t start = hl_most(wait->start, selection->start);
        uint64_t end = hl_least(wait->end, selection->end);
        if ((end == start && wait->start < start) || !hl_selects_stack(selection, run, wait->stack))
            continue;
        uint32_t number;
        hl_wait_site *total = hl_group(totals, keys, &number, wait->stack, wait->object, 0);
        if (!total)
            return false;
        total->site = wait->stack;
        total->object = wait->object;
        total->state = wait->state;
        total->count += wait->start == start;
        total->time += end - start;
        total->spinning += wait->may_spin ? hl_thread_times_of(thread, start, end).spinning : 0;
        hl_extent_add(&total->extent, start, end);
    }
    return true;
}

static bool sum_by_stack(hl_wait_sites *totals, hl_thread_run *run, const hl_selection *selection)
{
    hl_numbering keys = {0};
    bool fits = true;
    for (uint32_t i = 0; fits && i < run->threads.count; i++)
        if (hl_selects_thread(selection, i) && !run->threads.items[i].runtime)
            fits = add_thread(totals, &keys, run, &run->threads.items[i], selection);
    hl_numbering_free(&keys);
    return fits;
}

hl_thread_times hl_sum_thread_times(hl_thread_run *run, const hl_thread *thread,
                                    const hl_selection *selection)
{
    hl_thread_times all = hl_thread_times_of(thread, selection->start, selection->end);
    if (!selection->sites)
        return all;
    hl_thread_times times = {.alive = all.alive};
    for (size_t i = hl_first_wait_from(thread, selection->start);
         i < thread->waits.count && thread->waits.items[i].start < selection->end; i++) {
        const hl_wait *wait = &thread->waits.items[i];
        if (!hl_selects_stack(selection, run, wait->stack))
            continue;
        uint64_t start = hl_most(wait->start, selection->start);
        uint64_t end = hl_least(wait->end, selection->end);
        times.waits += wait->start == start;
        times.in[wait->state] += hl_excess(end, start);
        times.spinning += wait->may_spin ? hl_thread_times_of(thread, start, end).spinning : 0;
    }
    return times;
}

static uint64_t kind_of(const hl_thread_run *run, uint32_t object)
{
    const char *noun = hl_run_object_noun(run, object);
    return XXH3_64bits(noun, strlen(noun));
}

static bool fold_site(hl_wait_sites *sites, hl_numbering *keys, hl_thread_run *run,
                      const hl_wait_site *part)
{
    uint32_t number, site = hl_run_site(run, part->site)->number;
    hl_wait_site *total = hl_group(sites, keys, &number, site, kind_of(run, part->object), 0);
    if (!total)
        return false;
    if (!total->object)
        *total = (hl_wait_site){.site = site, .object = part->object, .state = part->state};
    total->mixed |= total->object != part->object;
    total->count += part->count;
    total->time += part->time;
    total->spinning += part->spinning;
    hl_extent_add(&total->extent, part->extent.start, part->extent.end);
    return true;
}

static int compare_sites(const void *left, const void *right)
{
    const hl_wait_site *a = left, *b = right;
    return hl_then(hl_compare(b->time, a->time), hl_compare(a->extent.start, b->extent.start));
}

hl_status hl_sum_wait_sites(hl_wait_sites *sites, hl_thread_run *run, const hl_selection *selection,
                            hl_error *err)
{
    *sites = (hl_wait_sites){0};
    hl_wait_sites parts = {0};
    hl_numbering keys = {0};
    bool fits = sum_by_stack(&parts, run, selection);
    for (size_t i = 0; fits && i < parts.count; i++)
        fits = fold_site(sites, &keys, run, &parts.items[i]);
    hl_sort(sites, compare_sites);
    hl_numbering_free(&keys);
    free(parts.items);
    return fits ? HL_OK : hl_fail_memory(err);
}

/* A node before sorting. Its `parent` is the `number` of another plus 1, or 0 at a root. */
typedef struct unsorted_node {
    uint64_t parent;
    uint32_t number;
    hl_wait_node node;
} unsorted_node;

typedef HL_ARRAY(unsorted_node) unsorted_nodes;

static bool add_stack(unsorted_nodes *nodes, hl_numbering *keys, hl_thread_run *run,
                      const hl_wait_site *part)
{
    hl_code_sites callers;
    hl_run_callers(run, part->site, &callers);
    uint32_t parent = 0, number;
    for (uint32_t depth = 0; depth <= callers.count; depth++, parent = number + 1) {
        bool leaf = depth == callers.count;
        uint32_t site = leaf ? 0 : callers.items[callers.count - 1 - depth]->number;
        unsorted_node *t =
            hl_group(nodes, keys, &number, parent, site, leaf ? kind_of(run, part->object) : 0);
        if (!t)
            return false;
        t->parent = parent;
        t->number = number;
        t->node.depth = depth;
        t->node.site = site;
        t->node.count += part->count;
        t->node.time += part->time;
        if (leaf) {
            t->node.object = t->node.object ? t->node.object : part->object;
            t->node.mixed |= t->node.object != part->object;
            t->node.state = part->state;
        }
    }
    return true;
}

static int compare_nodes(const void *left, const void *right)
{
    const unsorted_node *a = left, *b = right;
    return hl_then(hl_compare(a->parent, b->parent), hl_then(hl_compare(b->node.time, a->node.time),
                                                             hl_compare(a->number, b->number)));
}

/* The tree has room for all. */
// NOLINTNEXTLINE(misc-no-recursion)
static void list_children(hl_wait_tree *tree, const unsorted_nodes *nodes, uint64_t parent)
{
    uint32_t listed = parent ? (uint32_t)tree->count - 1 : 0;
    for (size_t i = parent ? hl_array_count_up_to(nodes, parent - 1) : 0;
         i < nodes->count && nodes->items[i].parent == parent; i++) {
        tree->items[tree->count] = nodes->items[i].node;
        tree->items[tree->count++].parent = listed;
        list_children(tree, nodes, (uint64_t)nodes->items[i].number + 1);
    }
}

hl_status hl_sum_wait_tree(hl_wait_tree *tree, hl_thread_run *run, const hl_selection *selection,
                           hl_error *err)
{
    *tree = (hl_wait_tree){0};
    hl_wait_sites parts = {0};
    hl_numbering keys = {0};
    unsorted_nodes nodes = {0};
    bool fits = sum_by_stack(&parts, run, selection);
    for (size_t i = 0; fits && i < parts.count; i++)
        fits = add_stack(&nodes, &keys, run, &parts.items[i]);
    fits = fits && hl_array_reserve(tree, nodes.count);
    if (fits) {
        hl_sort(&nodes, compare_nodes);
        list_children(tree, &nodes, 0);
    }
    hl_numbering_free(&keys);
    free(parts.items);
    free(nodes.items);
    return fits ? HL_OK : hl_fail_memory(err);
}
