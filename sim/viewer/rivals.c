/*
 * In the order of hl_pareto_find_front, a point's rivals are the earlier points that score as well.
 * Trying all pairs would take minutes on a large study, so the earlier points are kept in a trie,
 * with a level for each parameter and the best score below each node. A search skips a subtree if
 * that score is too low, or if the parameters that differ so far contain a set that it has found.
 */
#include "sim/viewer/rivals.h"

#include <math.h>
#include <stdlib.h>

#include "common/numbering.h"

/* Node 0 is the root, so as a link 0 means none. */
typedef struct node {
    double best;
    uint32_t first_child, next_sibling;
} node;

typedef struct search {
    size_t parameters;
    HL_ARRAY(node) nodes;
    hl_numbering children; /* by parent and value: the child's number, less one */

    /* Of the present point. */
    const uint32_t *values;
    double score; /* more is better */
    HL_ARRAY(uint64_t) sets;
} search;

static bool contains_a_known_set(const search *s, uint64_t set)
{
    for (size_t i = 0; i < s->sets.count; i++)
        if (!(s->sets.items[i] & ~set))
            return true;
    return false;
}

/* Drops the known sets that contain it. This and what follows are false when memory runs out. */
static bool add_set(search *s, uint64_t set)
{
    size_t kept = 0;
    for (size_t i = 0; i < s->sets.count; i++)
        if (set & ~s->sets.items[i])
            s->sets.items[kept++] = s->sets.items[i];
    s->sets.count = kept;
    return hl_array_push(&s->sets, set);
}

/* The child with the point's own value goes first, since it leads to the smaller sets. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as there are parameters */
static bool visit(search *s, uint32_t at, size_t level, uint64_t differs)
{
    const node *nodes = s->nodes.items;
    if (nodes[at].best < s->score || contains_a_known_set(s, differs))
        return true;
    if (level == s->parameters)
        return add_set(s, differs);
    uint32_t same;
    same =
        hl_numbering_find(&s->children, (hl_triple){at, s->values[level], 0}, &same) ? same + 1 : 0;
    if (same && !visit(s, same, level + 1, differs))
        return false;
    differs |= UINT64_C(1) << level;
    for (uint32_t child = nodes[at].first_child; child && !contains_a_known_set(s, differs);
         child = nodes[child].next_sibling)
        if (child != same && !visit(s, child, level + 1, differs))
            return false;
    return true;
}

static bool insert(search *s)
{
    for (uint32_t at = 0, level = 0, child;; at = child, level++) {
        s->nodes.items[at].best = fmax(s->nodes.items[at].best, s->score);
        if (level == s->parameters)
            return true;
        if (!hl_numbering_get(&s->children, (hl_triple){at, s->values[level], 0}, &child))
            return false;
        if (++child < s->nodes.count)
            continue;
        node added = {s->score, .next_sibling = s->nodes.items[at].first_child};
        s->nodes.items[at].first_child = child;
        if (!hl_array_push(&s->nodes, added))
            return false;
    }
}

hl_status hl_rivals_find(hl_pareto_point *points, size_t count, const hl_rivals_query *query,
                         hl_error *err)
{
    hl_pareto_find_front(points, count, query->less_is_better);
    search s = {.parameters = query->parameters};
    bool fits = hl_array_push(&s.nodes, (node){.best = -INFINITY});
    for (size_t i = 0; fits && i < count; i++) {
        s.values = query->values + points[i].item * query->parameters;
        s.score = query->less_is_better ? -points[i].score : points[i].score;
        s.sets.count = 0;
        fits = (points[i].on_front || visit(&s, 0, 0, 0)) && insert(&s);
        if (fits && s.sets.count)
            query->take(query->taker, points[i].item, s.sets.items, s.sets.count);
    }
    free(s.nodes.items);
    hl_numbering_free(&s.children);
    free(s.sets.items);
    return fits ? HL_OK : hl_fail_memory(err);
}
