/*
 * What is remembered while a run's events are replayed, a process at a time. Nothing about their
 * order is trusted but their times. Functions that return bool are false when memory runs out.
 */
#ifndef HL_SIM_THREADS_LOADER_H
#define HL_SIM_THREADS_LOADER_H

#include "sim/threads/allocations.h"
#include "sim/threads/lock_order.h"
#include "sim/threads/matching.h"
#include "sim/threads/names.h"
#include "sim/threads/times.h"

/* What one thread did that may let another go on. */
typedef struct hl_waker {
    uint64_t time;
    uint32_t row, stack; /* HL_NO_ROW for none */
} hl_waker;

typedef struct hl_thread_now {
    bool started, ended, waiting;
    hl_samples samples;

    HL_ARRAY(hl_held_lock) held; /* oldest first */
    uint32_t awaited;            /* the object of the wait that just ended well, or 0 */
    uint32_t era;                /* rises whenever it is ordered against another thread */

    uint32_t opening;       /* the stack of the region whose team it is gathering, or 0 */
    uint64_t since;         /* when its part of the present phase began */
    bool arrived;           /* at a barrier that has not yet opened */
    uint32_t earlier_there; /* the row that arrived before it, or HL_NO_ROW */
    uint32_t batch;         /* its joins so far */
    uint32_t born_in;       /* its parent's batch */
    uint64_t function;
    bool joined;

    hl_posting posting; /* of its blocking receive */
} hl_thread_now;

typedef struct hl_object_now {
    hl_waker released;
    uint32_t holder;       /* the last row to take it */
    uint32_t last_arrival; /* at a barrier; or HL_NO_ROW */
    hl_block_ticket block; /* that holds it */
    bool destroyed;
} hl_object_now;

/* One execution of an OpenMP region. */
typedef struct hl_execution {
    hl_waker begun;
    uint64_t sequence;
    uint32_t last_arrival;
} hl_execution;

typedef struct hl_loader {
    hl_thread_run *run;
    unsigned keep;
    HL_ARRAY(hl_thread_now) threads; /* by row */
    HL_ARRAY(hl_object_now) objects;
    hl_numbering addresses;
    HL_ARRAY(uint32_t) tenants; /* the present object at each of those */
    hl_numbering execution_numbers;
    HL_ARRAY(hl_execution) executions;
    hl_matching matching;

    /* Of the present process. */
    uint32_t process, first_row;
    HL_ARRAY(uint32_t) rows; /* by thread: its row plus 1, or 0 */
    hl_allocations allocations;
    hl_lock_orders orders;
    hl_waker last_region;

    /* Of the present event. */
    const hl_event *event;
    uint64_t time, sequence;
    uint32_t row, stack;
} hl_loader;

/* replay.c */
hl_status hl_loader_replay(hl_loader *loader, uint32_t process, hl_error *err);
bool hl_loader_row(hl_loader *loader, uint64_t thread, uint32_t *row);
void hl_loader_free(hl_loader *loader);

/* holding.c: objects, and who holds them. */
bool hl_loader_object(hl_loader *loader, uint32_t *object);
bool hl_loader_acquire(hl_loader *loader);
bool hl_loader_release(hl_loader *loader);
void hl_loader_release_all(hl_loader *loader, uint32_t row);

/* Notes that all that `from` did up to `sequence` comes before all that `to` does from now on. */
bool hl_loader_order(hl_loader *loader, uint32_t from, uint64_t sequence, uint32_t to);

/* phases.c: barriers, regions and joins. */
bool hl_loader_begin_region(hl_loader *loader);
bool hl_loader_begin_work(hl_loader *loader);
bool hl_loader_arrive(hl_loader *loader, hl_wait *wait);
bool hl_loader_open_barrier(hl_loader *loader, const hl_wait *wait);
bool hl_loader_add_join_phases(hl_loader *loader);

static inline hl_waker hl_loader_waker(const hl_loader *loader)
{
    return (hl_waker){loader->time, loader->row, loader->stack};
}

/* Of a row that has one. */
static inline hl_wait *hl_last_wait(const hl_thread_run *run, uint32_t row)
{
    return &run->rows.items[row].waits.items[run->rows.items[row].waits.count - 1];
}

/* Takes the waker for what ended the wait, if it is the latest from another thread so far. */
static inline void hl_wait_wake(hl_wait *wait, uint32_t row, hl_waker waker)
{
    if (waker.row != HL_NO_ROW && waker.row != row && waker.time >= wait->woken &&
        waker.time <= wait->end) {
        wait->woken = waker.time;
        wait->by = waker.row;
        wait->by_stack = waker.stack;
    }
}

#endif
