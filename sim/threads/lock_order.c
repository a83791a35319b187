/*
 * Builds the lock graph, with an edge from each lock that a thread held to the lock that it took
 * next, and looks for cycles:
 *
 *     thread 1   lock(a); lock(b);      a -> b
 *     thread 2   lock(b); lock(a);      b -> a
 *
 * A cycle is a potential deadlock only if all its threads could be at those points at once. This
 * one would not be if both edges were one thread's, if both threads also held a third lock, if a or
 * b were only ever taken for reading, or if thread 2 were created after thread 1's nesting.
 *
 * Edges that lie on no cycle are pruned first, which leaves nothing of a program that keeps one
 * order of locks. The rest are searched for ever longer cycles, within a budget.
 */
#include "sim/threads/lock_order.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "common/search.h"
#include "sim/threads/names.h"

enum {
    MAX_HELD = 1 << 23, /* over all nestings */
    MAX_CYCLE = 256,
    MAX_REPORTS = 100,
    BUDGET = 100 * 1000 * 1000, /* steps: about a second */
};

typedef struct edge {
    uint64_t from;
    uint32_t to;
    uint32_t nesting, held; /* `held` is the entry for `from` */
} edge;

typedef struct search {
    const hl_lock_orders *orders;
    hl_thread_run *run;
    HL_ARRAY(edge) edges; /* by `from` */
    const edge *path[MAX_CYCLE];
    size_t length; /* of the cycles being sought */
    bool longer;   /* whether a path of that length could go on */
    int64_t budget;
    struct reach {
        uint64_t sequence, query;
    } * reached; /* by thread */
    uint64_t queries;
    hl_numbering reported;
    bool failed;
} search;

static uint64_t hash_lock(uint64_t hash, const hl_held_lock *lock)
{
    return hl_hash(hl_hash(hash, (uint64_t)lock->object << 1 | lock->shared), lock->stack);
}

bool hl_lock_orders_add(hl_lock_orders *orders, hl_nesting nesting, const hl_held_lock *held,
                        size_t count)
{
    nesting.held = (uint32_t)hl_least(count, HL_MAX_NESTING);
    nesting.first_held = (uint32_t)orders->held.count;
    held += count - nesting.held;
    hl_triple key = {(uint64_t)nesting.thread << 32 | nesting.sync_count,
                     hash_lock(0, &nesting.wanted), 0};
    for (size_t i = 0; i < nesting.held; i++)
        key.c = hash_lock(key.c, &held[i]);
    uint32_t number;
    if (hl_numbering_find(&orders->seen, key, &number))
        return true;
    if (orders->held.count > MAX_HELD) {
        orders->overflowed = true;
        return true;
    }
    if (!hl_array_reserve(&orders->held, nesting.held))
        return false;
    memcpy(&orders->held.items[orders->held.count], held, nesting.held * sizeof *held);
    orders->held.count += nesting.held;
    return hl_numbering_add(&orders->seen, key, &number) &&
           hl_array_push(&orders->nestings, nesting);
}

/* No chain between two nestings can start before the first of all. */
bool hl_lock_orders_add_ordering(hl_lock_orders *orders, hl_ordering ordering)
{
    return !orders->nestings.count || ordering.from == ordering.to ||
           hl_array_push(&orders->orderings, ordering);
}

static int compare_edges(const void *left, const void *right)
{
    const edge *a = left, *b = right;
    return hl_then(hl_compare(a->from, b->from), hl_compare(a->held, b->held));
}

static size_t first_edge_from(const search *s, uint64_t object)
{
    return object ? hl_array_count_up_to(&s->edges, object - 1) : 0;
}

static void reverse_edges(search *s)
{
    for (edge *e = s->edges.items; e < s->edges.items + s->edges.count; e++)
        *e = (edge){e->to, (uint32_t)e->from, e->nesting, e->held};
    qsort(s->edges.items, s->edges.count, sizeof(edge), compare_edges);
}

/* Removes the edges that no cycle leads to. Both arrays have room for every object. */
static void prune_edges(search *s, uint32_t *incoming, uint32_t *sources)
{
    edge *edges = s->edges.items;
    size_t count = 0, kept = 0;
    for (size_t i = 0; i < s->edges.count; i++)
        incoming[edges[i].from] = incoming[edges[i].to] = 0;
    for (size_t i = 0; i < s->edges.count; i++)
        incoming[edges[i].to]++;
    for (size_t i = 0; i < s->edges.count; i++)
        if (!incoming[edges[i].from] && (!i || edges[i - 1].from != edges[i].from))
            sources[count++] = (uint32_t)edges[i].from;
    while (count) {
        uint32_t source = sources[--count];
        for (size_t i = first_edge_from(s, source); i < s->edges.count && edges[i].from == source;
             i++)
            if (!--incoming[edges[i].to])
                sources[count++] = edges[i].to;
    }
    for (size_t i = 0; i < s->edges.count; i++)
        if (incoming[edges[i].from])
            edges[kept++] = edges[i];
    s->edges.count = kept;
}

static bool find_edges(search *s)
{
    const hl_lock_orders *orders = s->orders;
    if (!hl_array_reserve(&s->edges, orders->held.count))
        return false;
    for (uint32_t i = 0; i < orders->nestings.count; i++) {
        const hl_nesting *nesting = &orders->nestings.items[i];
        for (uint32_t held = nesting->first_held; held < nesting->first_held + nesting->held;
             held++)
            s->edges.items[s->edges.count++] =
                (edge){orders->held.items[held].object, nesting->wanted.object, i, held};
    }
    size_t objects = s->run->objects.count;
    uint32_t *scratch = calloc(2 * objects, sizeof *scratch);
    if (!scratch)
        return false;
    for (int direction = 0; direction < 2; direction++) {
        reverse_edges(s);
        prune_edges(s, scratch, scratch + objects);
    }
    free(scratch);
    return true;
}

static const hl_nesting *nesting_of(const search *s, const edge *e)
{
    return &s->orders->nestings.items[e->nesting];
}

static bool blocks(const search *s, const edge *holder, const edge *wanting)
{
    return !s->orders->held.items[holder->held].shared || !nesting_of(s, wanting)->wanted.shared;
}

/* Whether both hold a lock that they cannot hold at once. */
static bool hold_common_lock(search *s, const hl_nesting *a, const hl_nesting *b)
{
    const hl_held_lock *held = s->orders->held.items;
    s->budget -= a->held * b->held;
    for (uint32_t i = a->first_held; i < a->first_held + a->held; i++)
        for (uint32_t j = b->first_held; j < b->first_held + b->held; j++)
            if (held[i].object == held[j].object && !(held[i].shared && held[j].shared))
                return true;
    return false;
}

/* Whether creation, joins and barriers lead from the earlier nesting to the later. */
static bool are_ordered(search *s, const hl_nesting *a, const hl_nesting *b)
{
    const hl_nesting *early = a->sequence < b->sequence ? a : b, *late = early == a ? b : a;
    uint64_t query = ++s->queries;
    s->reached[early->thread] = (struct reach){early->sequence, query};
    for (size_t i = hl_array_count_up_to(&s->orders->orderings, early->sequence);
         i < s->orders->orderings.count; i++, s->budget--) {
        const hl_ordering *step = &s->orders->orderings.items[i];
        struct reach from = s->reached[step->from];
        if (step->arrived > late->sequence)
            break;
        if (from.query != query || from.sequence > step->left ||
            s->reached[step->to].query == query)
            continue;
        if (step->to == late->thread)
            return true;
        s->reached[step->to] = (struct reach){step->arrived, query};
    }
    return false;
}

static bool can_follow(search *s, size_t depth, const edge *next)
{
    const hl_nesting *added = nesting_of(s, next);
    if (!blocks(s, next, s->path[depth - 1]))
        return false;
    for (size_t i = 0; i < depth; i++) {
        const hl_nesting *known = nesting_of(s, s->path[i]);
        if (known->thread == added->thread || s->path[i]->from == next->from ||
            hold_common_lock(s, known, added))
            return false;
    }
    for (size_t i = 0; i < depth; i++)
        if (are_ordered(s, nesting_of(s, s->path[i]), added))
            return false;
    return true;
}

/* The elements of an array are of one kind, and so are locks that were made at one place. */
static uint64_t kind_of(hl_thread_run *run, uint32_t number)
{
    const char *variable = hl_run_variable(run, number);
    const hl_sync_object *object = &run->objects.items[number];
    if (variable)
        return XXH3_64bits(variable, strcspn(variable, "["));
    return object->origin == HL_FIRST_USED ? 0 : object->stack;
}

static hl_cycle_step step_of(const search *s, const edge *e)
{
    const hl_nesting *nesting = nesting_of(s, e);
    const hl_held_lock *held = &s->orders->held.items[e->held];
    return (hl_cycle_step){nesting->time, nesting->thread,        held->object,
                           held->stack,   nesting->wanted.object, nesting->wanted.stack};
}

static bool did_happen(const hl_thread_run *run, hl_cycle_step step)
{
    for (size_t i = 0; i < run->deadlocks.count; i++) {
        const hl_deadlock *deadlock = &run->deadlocks.items[i];
        for (size_t j = 0; deadlock->actual && j < deadlock->steps.count; j++)
            if (deadlock->steps.items[j].held == step.held &&
                deadlock->steps.items[j].wanted == step.wanted)
                return true;
    }
    return false;
}

/* One fault in the code can close many cycles. Only those with a new kind of step are reported. */
static bool has_new_step(search *s)
{
    size_t known = s->reported.keys.count;
    for (size_t i = 0; i < s->length; i++) {
        hl_cycle_step step = step_of(s, s->path[i]);
        hl_triple key = {(uint64_t)step.held_stack << 32 | step.wanted_stack,
                         kind_of(s->run, step.held), kind_of(s->run, step.wanted)};
        uint32_t number;
        s->budget -= MAX_REPORTS;
        if (!did_happen(s->run, step) && !hl_numbering_get(&s->reported, key, &number))
            s->failed = true;
    }
    return s->reported.keys.count > known;
}

static void report(search *s)
{
    hl_deadlock deadlock = {0};
    if (!has_new_step(s))
        return;
    if (s->run->deadlocks.count >= MAX_REPORTS) {
        s->budget = 0;
        return;
    }
    for (size_t i = 0; i < s->length; i++)
        s->failed |= !hl_array_push(&deadlock.steps, step_of(s, s->path[i]));
    if (s->failed || !hl_array_push(&s->run->deadlocks, deadlock)) {
        s->failed = true;
        free(deadlock.steps.items);
    }
}

/* A cycle is found only from its first edge. */
// NOLINTNEXTLINE(misc-no-recursion)
static void extend(search *s, size_t depth)
{
    const edge *first = s->path[0], *end = s->edges.items + s->edges.count;
    uint32_t wanted = s->path[depth - 1]->to;
    if (wanted <= first->from)
        return;
    for (const edge *next = s->edges.items + first_edge_from(s, wanted);
         next < end && next->from == wanted && s->budget-- > 0; next++) {
        bool last = depth + 1 == s->length, closes = next->to == first->from;
        if ((closes ? !last : last && s->longer) || !can_follow(s, depth, next))
            continue;
        s->path[depth] = next;
        if (!last)
            extend(s, depth + 1);
        else if (!closes)
            s->longer = true;
        else if (blocks(s, first, next))
            report(s);
    }
}

bool hl_lock_orders_search(const hl_lock_orders *orders, hl_thread_run *run)
{
    if (!orders->nestings.count)
        return true;
    search s = {.orders = orders, .run = run, .budget = BUDGET, .longer = true};
    s.reached = calloc(run->threads.count, sizeof *s.reached);
    s.failed = !s.reached || !find_edges(&s);
    for (s.length = 2; !s.failed && s.longer && s.length <= MAX_CYCLE; s.length++) {
        s.longer = false;
        for (size_t i = 0; i < s.edges.count && s.budget > 0; i++) {
            s.path[0] = &s.edges.items[i];
            extend(&s, 1);
        }
    }
    run->orders_unsearched |= orders->overflowed || s.longer || s.budget <= 0;
    free(s.reached);
    free(s.edges.items);
    hl_numbering_free(&s.reported);
    return !s.failed;
}

void hl_lock_orders_free(hl_lock_orders *orders)
{
    hl_numbering_free(&orders->seen);
    free(orders->nestings.items);
    free(orders->held.items);
    free(orders->orderings.items);
    *orders = (hl_lock_orders){0};
}
