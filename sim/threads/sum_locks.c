/*
 * Adds up each lock's holds and waits. A hold is blamed for the time that others waited during it;
 * where readers overlap, the one that came first is, so that no waiting is counted twice.
 */
#include "sim/threads/sum_locks.h"

#include "sim/threads/grouping.h"

/* The queue at a lock grows or shrinks. */
typedef struct change {
    uint64_t time;
    uint32_t object;
    int32_t step;
} change;

/* A lock's queue, followed forward in time. */
typedef struct queue {
    uint32_t total;   /* its place in the summary, plus 1; or 0 */
    uint32_t waiting; /* how many are */
    size_t next;      /* among the changes */
    uint64_t time;
} queue;

typedef struct summing {
    hl_lock_summary *summary;
    hl_thread_run *run;
    const hl_selection *selection;
    queue *queues;            /* by object */
    HL_ARRAY(change) changes; /* by object, then by time */
    hl_numbering holders;
} summing;

static hl_lock_total *total_of(summing *s, uint32_t object)
{
    uint32_t *place = &s->queues[object].total;
    if (!*place) {
        if (!hl_array_push(&s->summary->locks, (hl_lock_total){.object = object}))
            return NULL;
        *place = (uint32_t)s->summary->locks.count;
    }
    return &s->summary->locks.items[*place - 1];
}

static bool add_wait(summing *s, const hl_wait *wait)
{
    hl_object_type type = s->run->objects.items[wait->object].type;
    uint64_t start = hl_most(wait->start, s->selection->start);
    uint64_t end = hl_least(wait->end, s->selection->end);
    if (start >= end || (!hl_object_is_lock(type) && type != HL_OBJECT_SEMAPHORE) ||
        !hl_selects_stack(s->selection, s->run, wait->stack))
        return true;
    hl_lock_total *total = total_of(s, wait->object);
    if (!total)
        return false;
    total->waited += end - start;
    total->longest_wait = hl_most(total->longest_wait, end - start);
    hl_extent_add(&total->waiting, start, end);
    return hl_array_push(&s->changes, (change){start, wait->object, 1}) &&
           hl_array_push(&s->changes, (change){end, wait->object, -1});
}

static int compare_changes(const void *left, const void *right)
{
    const change *a = left, *b = right;
    return hl_then(hl_compare(a->object, b->object), hl_compare(a->time, b->time));
}

static bool add_waits(summing *s)
{
    for (uint32_t number = 0; number < s->run->threads.count; number++) {
        const hl_thread *thread = &s->run->threads.items[number];
        if (!hl_selects_thread(s->selection, number))
            continue;
        for (size_t i = hl_first_wait_from(thread, s->selection->start);
             i < thread->waits.count && thread->waits.items[i].start < s->selection->end; i++)
            if (!add_wait(s, &thread->waits.items[i]))
                return false;
    }
    hl_sort(&s->changes, compare_changes);
    for (size_t i = s->changes.count; i--;)
        s->queues[s->changes.items[i].object].next = i;
    return true;
}

/* Moves a queue on to `time`, and returns how long its threads waited meanwhile. */
static uint64_t advance(summing *s, uint32_t object, uint64_t time)
{
    queue *q = &s->queues[object];
    uint64_t waited = 0;
    while (q->time < time) {
        const change *next = q->next < s->changes.count ? &s->changes.items[q->next] : NULL;
        bool due = next && next->object == object && next->time < time;
        uint64_t until = due ? next->time : time;
        waited += q->waiting * (until - q->time);
        q->time = until;
        if (due) {
            q->waiting += (uint32_t)next->step;
            q->next++;
        }
    }
    return waited;
}

static bool add_hold(summing *s, const hl_hold *hold)
{
    advance(s, hold->object, hold->start);
    uint64_t blocking = advance(s, hold->object, hold->end);
    bool selected = hl_selects_thread(s->selection, hold->thread) &&
                    hl_selects_stack(s->selection, s->run, hold->stack);
    bool counted = selected && hl_selects_time(s->selection, hold->start);
    uint64_t held = selected && !(hold->flags & HL_HOLD_NESTED)
                        ? hl_selected_time(s->selection, hold->start, hold->end)
                        : 0;
    if (!counted && !held && !blocking)
        return true;
    uint32_t number, site = hl_run_site(s->run, hold->stack)->number;
    hl_lock_total *total = total_of(s, hold->object);
    hl_lock_holder *holder =
        hl_group(&s->summary->holders, &s->holders, &number, hold->object, hold->thread, site);
    if (!total || !holder)
        return false;
    total->acquisitions += counted;
    total->contended += counted && hold->flags & HL_HOLD_CONTENDED;
    total->held += held;
    *holder = (hl_lock_holder){hold->object,
                               hold->thread,
                               site,
                               holder->acquisitions + counted,
                               holder->held + held,
                               holder->blocking + blocking};
    return true;
}

static int compare_by_thread(const void *left, const void *right)
{
    const hl_lock_holder *a = left, *b = right;
    return hl_then(
        hl_compare(a->object, b->object),
        hl_then(hl_compare(a->thread, b->thread), hl_compare(b->acquisitions, a->acquisitions)));
}

static int compare_holders(const void *left, const void *right)
{
    const hl_lock_holder *a = left, *b = right;
    return hl_then(hl_then(hl_compare(b->blocking, a->blocking), hl_compare(b->held, a->held)),
                   compare_by_thread(a, b));
}

static int compare_locks(const void *left, const void *right)
{
    const hl_lock_total *a = left, *b = right;
    return hl_then(hl_then(hl_compare(b->waited, a->waited), hl_compare(b->held, a->held)),
                   hl_compare(a->object, b->object));
}

static void arrange(summing *s)
{
    hl_lock_summary *summary = s->summary;
    hl_sort(&summary->holders, compare_by_thread);
    for (uint32_t i = 0; i < summary->holders.count; i++) {
        const hl_lock_holder *holder = &summary->holders.items[i];
        hl_lock_total *total = &summary->locks.items[s->queues[holder->object].total - 1];
        total->threads +=
            holder->acquisitions && (!total->holders || holder[-1].thread != holder->thread);
        if (!total->holders++)
            total->first_holder = i;
    }
    for (size_t i = 0; i < summary->locks.count; i++) {
        const hl_lock_total *total = &summary->locks.items[i];
        if (total->holders > 1)
            qsort(&summary->holders.items[total->first_holder], total->holders,
                  sizeof(hl_lock_holder), compare_holders);
    }
    hl_sort(&summary->locks, compare_locks);
}

/* On the instruction clock, waits come from Valgrind's scheduler, not from the program. */
hl_status hl_sum_locks(hl_lock_summary *summary, hl_thread_run *run, const hl_selection *selection,
                       hl_error *err)
{
    *summary = (hl_lock_summary){0};
    summing s = {.summary = summary, .run = run, .selection = selection};
    s.queues = calloc(run->objects.count, sizeof *s.queues);
    bool fits = s.queues && (run->clock == HL_CLOCK_INSTRUCTIONS || add_waits(&s));
    for (size_t i = 0; fits && i < run->holds.count; i++) {
        const hl_hold *hold = &run->holds.items[i];
        if (hold->end >= selection->start && hold->start < selection->end)
            fits = add_hold(&s, hold);
    }
    if (fits)
        arrange(&s);
    free(s.queues);
    free(s.changes.items);
    hl_numbering_free(&s.holders);
    return fits ? HL_OK : hl_fail_memory(err);
}

void hl_lock_summary_free(hl_lock_summary *summary)
{
    free(summary->locks.items);
    free(summary->holders.items);
    *summary = (hl_lock_summary){0};
}

bool hl_selects_deadlock(const hl_selection *selection, const hl_deadlock *deadlock)
{
    for (size_t i = 0; i < deadlock->steps.count; i++) {
        const hl_cycle_step *step = &deadlock->steps.items[i];
        bool in_range = deadlock->actual ? step->time < selection->end /* and for ever after */
                                         : hl_selects_time(selection, step->time);
        if (in_range && hl_selects_thread(selection, step->thread))
            return true;
    }
    return false;
}
