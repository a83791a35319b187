/*
 * What is remembered while a run's events are replayed, one process at a time. A file may come from
 * anywhere, so nothing about the order of its events is trusted but their times. Functions that
 * return bool are false when memory runs out.
 */
#ifndef HL_SIM_THREADS_LOADER_H
#define HL_SIM_THREADS_LOADER_H

#include "sim/threads/allocations.h"
#include "sim/threads/lock_order.h"
#include "sim/threads/matching.h"
#include "sim/threads/names.h"
#include "sim/threads/times.h"
#include "traces/format/per_thread.h"

/* The state of a thread at the current event. */
typedef struct hl_live_thread {
    bool started, ended;
    hl_samples samples;

    HL_ARRAY(hl_held_lock) held; /* oldest first */
    uint32_t awaited;            /* the object of the wait that has just succeeded, or 0 */
    uint32_t sync_count;         /* rises whenever it is ordered against another thread */

    uint32_t starting_region;  /* the stack of the OpenMP region whose team it is starting, or 0 */
    uint64_t phase_start;      /* when its part of the current phase began */
    bool arrived;              /* at a barrier that no thread has left yet */
    uint32_t previous_arrival; /* the thread that arrived there before it, or HL_NO_THREAD */
    uint32_t joins;            /* how many threads it has joined */
    uint32_t parent_joins;     /* how many its parent had joined on creating it */
    uint64_t function;         /* the address at which it started */
    bool joined;
} hl_live_thread;

/* The state of a lock, a barrier or the like at the current event. */
typedef struct hl_live_object {
    hl_wakeup released;    /* its latest unlock, post or signal */
    uint32_t holder;       /* the last thread to take it */
    uint32_t last_arrival; /* at a barrier; or HL_NO_THREAD */
    hl_block_handle block; /* the heap block that it lies in */
    bool destroyed;
} hl_live_object;

/* One execution of an OpenMP region. */
typedef struct hl_region_instance {
    hl_wakeup begun;
    uint64_t sequence;     /* of the event that began it */
    uint32_t last_arrival; /* at its barrier; or HL_NO_THREAD */
} hl_region_instance;

/* Set the first two fields, and zero the rest. */
typedef struct hl_loader {
    hl_thread_run *run;
    unsigned keep;                         /* HL_KEEP_ flags */
    HL_ARRAY(hl_live_thread) live_threads; /* in step with the run's threads */
    HL_ARRAY(hl_live_object) live_objects; /* and with its objects */
    hl_numbering addresses;
    HL_ARRAY(uint32_t) current_objects; /* the object that lies at each of those addresses */
    hl_numbering instance_numbers;
    HL_ARRAY(hl_region_instance) instances;
    hl_matching matching;

    /* Of the current process. */
    uint32_t first_thread;
    HL_PER_THREAD(uint32_t) numbers_by_id; /* a thread's number in the run plus 1, or 0 */
    hl_allocations allocations;
    hl_lock_orders orders;
    hl_wakeup last_region; /* what woke the idle OpenMP workers */

    hl_current_event now;
} hl_loader;

/* Forgets the previous process, and sets the time to the start of this one. */
void hl_loader_begin_process(hl_loader *loader, uint32_t process);

/* Gives the number of the current process's thread with this id, which is added to the run if it is
 * new; or HL_NO_THREAD for an id that is out of range. */
bool hl_loader_thread(hl_loader *loader, uint64_t id, uint32_t *thread);

/* Gives the number of the current event's object, which is added to the run if it is new. */
bool hl_loader_object(hl_loader *loader, uint32_t *object);

/* Notes that all that `from` did up to `sequence` comes before all that `to` does from now on. */
bool hl_loader_order(hl_loader *loader, uint32_t from, uint64_t sequence, uint32_t to);

/* Frees what the loader holds, but not its run. */
void hl_loader_free(hl_loader *loader);

#endif
