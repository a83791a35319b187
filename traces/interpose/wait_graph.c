/*
 * An edge leads from a waiting thread to each thread that holds its lock, or that it joins. A
 * depth-first search looks for a cycle:
 *
 *     thread 1 holds A and waits for B        1 -> 2
 *     thread 2 holds B and waits for A        2 -> 1
 *
 * A release is noted before it happens and an acquisition after, so whoever holds a lock here
 * really does. A waiter needs every holder to move on, so no thread of a cycle can end it.
 *
 * Any thread might end a wait on a condition, a semaphore or a barrier, so those are in a cycle
 * only at a standstill, when every thread is blocked. Their edges then lead to the threads that are
 * blocked on locks, and a semaphore's also to the thread that took it last. Threads that only await
 * work or a signal make no such cycle.
 */
#include "traces/interpose/wait_graph.h"

#include <stdlib.h>

#include "common/numbering.h"
#include "traces/events/blobs.h"

enum {
    BUCKETS = 1 << 14
};

typedef struct hold {
    uint64_t lock;
    uint32_t thread, stack;
    uint32_t next; /* in its bucket, or among the unused; 0 ends either */
    bool shared;
} hold;

/* A wait on a condition is kept as one for its mutex, without which it cannot end. */
typedef struct waiter {
    uint64_t since, object;
    uint64_t condition; /* 0 for other waits */
    uint32_t stack;
    uint16_t flags;
    uint8_t type; /* HL_OBJECT_NONE if it does not wait */
    enum {
        UNSEEN,
        ON_PATH,
        CLEARED
    } mark;
} waiter;

typedef struct edge {
    uint32_t to, held_stack;
} edge;

/* One thread of the search's path, whose edges not yet followed lie on top of `edges`. */
typedef struct visit {
    edge arrival;
    size_t first_edge;
} visit;

struct hl_wait_graph {
    uint32_t buckets[BUCKETS], unused;
    HL_ARRAY(hold) holds; /* from 1 */
    HL_ARRAY(waiter) threads;
    hl_numbering ownerless; /* locks that one thread has taken and another released */
    hl_blobs stacks;

    uint64_t since; /* these two are the present search's */
    bool standstill;
    HL_ARRAY(visit) path;
    HL_ARRAY(edge) edges;
    HL_ARRAY(hl_deadlock_step) cycle;
};

hl_status hl_wait_graph_create(hl_wait_graph **out, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    return *out && hl_array_extend(&(*out)->holds, 1) ? HL_OK : hl_fail_memory(err);
}

static size_t bucket_of(uint64_t lock)
{
    return hl_hash(0, lock) % BUCKETS;
}

static bool add_hold(hl_wait_graph *graph, const hl_event *event)
{
    hl_stack stack = event->stack;
    if (!hl_blobs_keep_stack(&graph->stacks, &stack))
        return false;
    if (!graph->unused) {
        if (!hl_array_push(&graph->holds, (hold){0}))
            return false;
        graph->unused = (uint32_t)graph->holds.count - 1;
    }
    uint32_t index = graph->unused;
    uint32_t *bucket = &graph->buckets[bucket_of(event->object)];
    graph->unused = graph->holds.items[index].next;
    graph->holds.items[index] = (hold){event->object, event->thread, stack.number, *bucket,
                                       (event->flags & HL_EVENT_SHARED) != 0};
    *bucket = index;
    return true;
}

static void unlink_hold(hl_wait_graph *graph, uint32_t *link)
{
    uint32_t index = *link;
    *link = graph->holds.items[index].next;
    graph->holds.items[index].next = graph->unused;
    graph->unused = index;
}

/* Thread 0 stands for any. False if there is no such hold. */
static bool remove_hold(hl_wait_graph *graph, uint64_t lock, uint32_t thread)
{
    for (uint32_t *link = &graph->buckets[bucket_of(lock)]; *link;) {
        hold *each = &graph->holds.items[*link];
        if (each->lock == lock && (!thread || each->thread == thread)) {
            unlink_hold(graph, link);
            return true;
        }
        link = &each->next;
    }
    return false;
}

/* Holds that would have kept this thread out are of an earlier lock, freed or reset while held. */
static void remove_disproved_holds(hl_wait_graph *graph, const hl_event *acquisition)
{
    bool shared = acquisition->flags & HL_EVENT_SHARED;
    for (uint32_t *link = &graph->buckets[bucket_of(acquisition->object)]; *link;) {
        hold *each = &graph->holds.items[*link];
        if (each->lock == acquisition->object && each->thread != acquisition->thread &&
            !(each->shared && shared))
            unlink_hold(graph, link);
        else
            link = &each->next;
    }
}

static bool release(hl_wait_graph *graph, const hl_event *event)
{
    uint32_t number;
    return remove_hold(graph, event->object, event->thread) ||
           !remove_hold(graph, event->object, 0) ||
           hl_numbering_get(&graph->ownerless, (hl_triple){.a = event->object}, &number);
}

static bool begin_wait(hl_wait_graph *graph, const hl_event *event)
{
    hl_stack stack = event->stack;
    if (!hl_blobs_keep_stack(&graph->stacks, &stack))
        return false;
    waiter wait = {event->time, event->object, 0, stack.number, event->flags, event->type, UNSEEN};
    if (event->type == HL_OBJECT_CONDITION) {
        wait.condition = event->object;
        wait.object = event->value;
        wait.flags = HL_EVENT_IMPLICIT;
        wait.type = HL_OBJECT_MUTEX;
    }
    graph->threads.items[event->thread] = wait;
    return true;
}

static bool add(hl_wait_graph *graph, const hl_event *event)
{
    if (!hl_array_extend(&graph->threads, (size_t)event->thread + 1))
        return false;
    if (event->kind == HL_EVENT_WAIT)
        return begin_wait(graph, event);
    if (event->kind == HL_EVENT_RESUME || event->kind == HL_EVENT_END)
        graph->threads.items[event->thread].type = HL_OBJECT_NONE;
    bool semaphore = event->type == HL_OBJECT_SEMAPHORE;
    if (!hl_object_is_lock(event->type) && !semaphore)
        return true;
    if (event->kind == HL_EVENT_INIT || event->kind == HL_EVENT_DESTROY ||
        (semaphore && (event->kind == HL_EVENT_ACQUIRE || event->kind == HL_EVENT_RELEASE)))
        while (remove_hold(graph, event->object, 0))
            continue;
    if (event->kind != HL_EVENT_ACQUIRE)
        return event->kind != HL_EVENT_RELEASE || release(graph, event);
    remove_disproved_holds(graph, event);
    return add_hold(graph, event);
}

hl_status hl_wait_graph_add(hl_wait_graph *graph, const hl_event *event, hl_error *err)
{
    return add(graph, event) ? HL_OK : hl_fail_memory(err);
}

bool hl_wait_graph_is_waiting(const hl_wait_graph *graph, uint32_t thread)
{
    return thread < graph->threads.count && graph->threads.items[thread].type != HL_OBJECT_NONE;
}

hl_object_type hl_wait_graph_lasting_wait(const hl_wait_graph *graph, uint32_t thread,
                                          uint64_t since)
{
    if (thread >= graph->threads.count)
        return HL_OBJECT_NONE;
    const waiter *wait = &graph->threads.items[thread];
    bool lasting = wait->since <= since && !(wait->flags & (HL_EVENT_TIMED | HL_EVENT_TRY));
    return lasting ? wait->type : HL_OBJECT_NONE;
}

static bool is_stuck(const hl_wait_graph *graph, uint32_t thread)
{
    hl_object_type type = hl_wait_graph_lasting_wait(graph, thread, graph->since);
    uint32_t number;
    if (hl_object_is_lock(type))
        return !hl_numbering_find(&graph->ownerless,
                                  (hl_triple){.a = graph->threads.items[thread].object}, &number);
    return type == HL_OBJECT_THREAD || (type != HL_OBJECT_NONE && graph->standstill);
}

static bool is_blocked_on_lock(const waiter *wait)
{
    return hl_object_is_lock(wait->type) && !wait->condition;
}

/* At a standstill, for a thread that another must signal, post to or meet. */
static bool list_possible_wakers(hl_wait_graph *graph, uint32_t thread)
{
    for (uint32_t other = 1; other < graph->threads.count; other++)
        if (is_blocked_on_lock(&graph->threads.items[other]) &&
            !hl_array_push(&graph->edges, (edge){other, 0}))
            return false;
    const waiter *wait = &graph->threads.items[thread];
    if (wait->type != HL_OBJECT_SEMAPHORE)
        return true;
    for (uint32_t index = graph->buckets[bucket_of(wait->object)]; index;) {
        const hold *each = &graph->holds.items[index];
        if (each->lock == wait->object && each->thread != thread)
            return hl_array_push(&graph->edges, (edge){each->thread, each->stack});
        index = each->next;
    }
    return true;
}

/* A reader that stays blocked while no writer holds the lock is behind those that wait. */
static bool list_waiting_writers(hl_wait_graph *graph, uint64_t lock)
{
    for (uint32_t thread = 1; thread < graph->threads.count; thread++) {
        const waiter *other = &graph->threads.items[thread];
        if (other->type == HL_OBJECT_RWLOCK && other->object == lock &&
            !(other->flags & HL_EVENT_SHARED) && !hl_array_push(&graph->edges, (edge){thread, 0}))
            return false;
    }
    return true;
}

static bool list_edges(hl_wait_graph *graph, uint32_t thread)
{
    const waiter *wait = &graph->threads.items[thread];
    if (wait->type == HL_OBJECT_THREAD)
        return hl_array_push(&graph->edges, (edge){(uint32_t)wait->object, 0});
    if (graph->standstill && !is_blocked_on_lock(wait))
        return list_possible_wakers(graph, thread);
    bool behind_readers = false;
    for (uint32_t index = graph->buckets[bucket_of(wait->object)]; index;) {
        const hold *each = &graph->holds.items[index];
        index = each->next;
        if (each->lock != wait->object || (each->thread == thread && wait->condition))
            continue;
        if (each->shared && wait->flags & HL_EVENT_SHARED)
            behind_readers = true;
        else if (!hl_array_push(&graph->edges, (edge){each->thread, each->stack}))
            return false;
    }
    return !behind_readers || list_waiting_writers(graph, wait->object);
}

static bool enter(hl_wait_graph *graph, edge arrival)
{
    graph->threads.items[arrival.to].mark = ON_PATH;
    return hl_array_push(&graph->path, (visit){arrival, graph->edges.count}) &&
           list_edges(graph, arrival.to);
}

/* `closing` leads from the end of the path back into it. */
static bool keep_cycle(hl_wait_graph *graph, edge closing)
{
    size_t first = 0;
    while (graph->path.items[first].arrival.to != closing.to)
        first++;
    for (size_t i = first; i < graph->path.count; i++) {
        uint32_t thread = graph->path.items[i].arrival.to;
        const waiter *wait = &graph->threads.items[thread];
        edge onward = i + 1 < graph->path.count ? graph->path.items[i + 1].arrival : closing;
        hl_deadlock_step step = {
            .wait = {wait->since, wait->since, thread, HL_EVENT_WAIT, wait->type, wait->flags,
                     wait->object, .stack = hl_blobs_stack(&graph->stacks, wait->stack)},
            .held = hl_blobs_stack(&graph->stacks, onward.held_stack),
        };
        if (graph->standstill && wait->condition) {
            step.wait.type = HL_OBJECT_CONDITION;
            step.wait.object = wait->condition;
            step.wait.flags = 0;
        }
        if (!hl_array_push(&graph->cycle, step))
            return false;
    }
    return true;
}

static bool search_from(hl_wait_graph *graph, uint32_t thread)
{
    graph->path.count = graph->edges.count = 0;
    if (!enter(graph, (edge){thread, 0}))
        return false;
    while (graph->path.count) {
        const visit *last = &graph->path.items[graph->path.count - 1];
        if (graph->edges.count == last->first_edge) {
            graph->threads.items[last->arrival.to].mark = CLEARED;
            graph->path.count--;
            continue;
        }
        edge next = graph->edges.items[--graph->edges.count];
        if (!is_stuck(graph, next.to) || graph->threads.items[next.to].mark == CLEARED)
            continue;
        if (graph->threads.items[next.to].mark == ON_PATH)
            return keep_cycle(graph, next);
        if (!enter(graph, next))
            return false;
    }
    return true;
}

hl_status hl_wait_graph_find_cycle(hl_wait_graph *graph, uint64_t since, bool standstill,
                                   hl_cycle *cycle, hl_error *err)
{
    graph->since = since;
    graph->standstill = standstill;
    graph->cycle.count = 0;
    for (size_t thread = 0; thread < graph->threads.count; thread++)
        graph->threads.items[thread].mark = UNSEEN;
    for (uint32_t thread = 1; thread < graph->threads.count && !graph->cycle.count; thread++)
        if (graph->threads.items[thread].mark == UNSEEN && is_stuck(graph, thread) &&
            !search_from(graph, thread))
            return hl_fail_memory(err);
    *cycle = (hl_cycle){graph->cycle.items, graph->cycle.count};
    return HL_OK;
}

void hl_wait_graph_free(hl_wait_graph *graph)
{
    if (!graph)
        return;
    free(graph->holds.items);
    free(graph->threads.items);
    hl_numbering_free(&graph->ownerless);
    hl_blobs_free(&graph->stacks);
    free(graph->path.items);
    free(graph->edges.items);
    free(graph->cycle.items);
    free(graph);
}
