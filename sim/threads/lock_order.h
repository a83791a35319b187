/* Finds the deadlocks that another schedule could have brought, from the order of taking locks. */
#ifndef HL_SIM_THREADS_LOCK_ORDER_H
#define HL_SIM_THREADS_LOCK_ORDER_H

#include "sim/threads/run.h"

enum {
    HL_MAX_NESTING = 64 /* of the locks that a thread holds, only so many of the newest count */
};

typedef struct hl_held_lock {
    uint32_t object, stack;
    uint32_t hold; /* its number in the run */
    bool shared;
} hl_held_lock;

/* A thread took a lock while it held others. A `sequence` numbers a process's events. */
typedef struct hl_nesting {
    uint64_t time, sequence;
    uint32_t thread;
    uint32_t sync_count; /* the thread's; while it stays the same, so does its order with others */
    hl_held_lock wanted;
    uint32_t first_held, held;
} hl_nesting;

/* What `from` did up to `left` comes before what `to` did from `arrived` on, in any schedule. */
typedef struct hl_ordering {
    uint64_t arrived, left;
    uint32_t from, to;
} hl_ordering;

/* Those of one process. Zeroed, it is empty. */
typedef struct hl_lock_orders {
    hl_numbering seen;
    HL_ARRAY(hl_nesting) nestings;
    HL_ARRAY(hl_held_lock) held;
    HL_ARRAY(hl_ordering) orderings;
    bool overflowed;
} hl_lock_orders;

/* Each of these is false when memory runs out. */

/*
 * Notes a nesting, unless one just like it is known. `held` is the thread's locks, oldest first,
 * and is copied; this sets the nesting's `first_held` and `held`.
 */
bool hl_lock_orders_add(hl_lock_orders *orders, hl_nesting nesting, const hl_held_lock *held,
                        size_t count);

/* Notes an ordering. They must come in order of `arrived`. */
bool hl_lock_orders_add_ordering(hl_lock_orders *orders, hl_ordering ordering);

/*
 * Call once the process has ended. Adds its potential deadlocks to the run's, and sets
 * `orders_unsearched` if it had to give up.
 */
bool hl_lock_orders_search(const hl_lock_orders *orders, hl_thread_run *run);

/* Frees its memory, and leaves it empty. */
void hl_lock_orders_free(hl_lock_orders *orders);

#endif
