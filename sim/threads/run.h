/*
 * A run of a parallel program, in memory: the threads of all its processes, what each waited for,
 * and who ended the wait. load.h reads one; the sum_*.h add it up; names.h names its stacks and
 * objects.
 *
 * Times count from the start of the run, on its clock, and a span is from `start` up to but not
 * including `end`. A `thread`, `object` or `stack` is a number: for the first two, an index into
 * the run's array. A run must not be used by two threads at once.
 */
#ifndef HL_SIM_THREADS_RUN_H
#define HL_SIM_THREADS_RUN_H

#include <stdlib.h>

#include "common/numbering.h"
#include "common/search.h"
#include "traces/events/reader.h"
#include "traces/symbols/symbols.h"

#define HL_NO_THREAD UINT32_MAX
#define HL_LONGEST_TIME (UINT64_C(1) << 60) /* later times in a file are clamped to this */

/* Sorts an HL_ARRAY, which may be empty. */
#define hl_sort(array, compare)                                                                    \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)       \
                    : (void)0)

/* The first that is not 0, for comparing by several keys. */
static inline int hl_then(int first, int second)
{
    return first ? first : second;
}

typedef enum hl_thread_state {
    /* The time between waits. Samples tell how it divides among these three, but not when. */
    HL_STATE_RUNNING,
    HL_STATE_READY,   /* waiting for a processor */
    HL_STATE_BLOCKED, /* in the kernel, on what cannot be seen: input, output, a raw futex */

    HL_STATE_LOCK,
    HL_STATE_CONDITION, /* a condition variable, semaphore, futex, OpenMP task or iteration */
    HL_STATE_JOIN,
    HL_STATE_BARRIER,
    HL_STATE_MPI,
    HL_STATE_ASLEEP,
    HL_STATE_IDLE, /* an OpenMP worker between regions */
    HL_STATES
} hl_thread_state;

/* "running", "ready", ... The text is constant. */
const char *hl_thread_state_name(hl_thread_state state);

typedef struct hl_wait {
    uint64_t start, end;
    uint64_t woken;    /* when `by` let it go on; from start to end */
    uint32_t by;       /* the thread that did, or HL_NO_THREAD */
    uint32_t by_stack; /* where that thread then was */
    uint32_t object, stack;
    uint8_t state; /* hl_thread_state */
    bool may_spin; /* whether waits of its kind can keep a processor busy */
} hl_wait;

/* How a thread's time divided, as shares, between the end of the previous slice and `end`. */
typedef struct hl_time_slice {
    uint64_t end;
    double ready, blocked; /* of the time between waits */
    double spinning;       /* of the time in waits that may spin */
} hl_time_slice;

typedef struct hl_thread {
    uint32_t process;
    uint32_t id;      /* within its process, from 1 */
    const char *name; /* the last that the program gave it, or NULL */
    char *label;      /* unique: "thread 3 (writer)", "rank 2", "process 412 thread 2" */
    uint64_t start, end;
    uint32_t parent;                /* the thread that made it, or HL_NO_THREAD */
    uint32_t made_at;               /* a stack of the parent's */
    uint64_t made;                  /* when the parent made it */
    bool runtime;                   /* MPI's own, not the program's */
    HL_ARRAY(hl_wait) waits;        /* in order, and disjoint */
    HL_ARRAY(hl_time_slice) slices; /* empty if it was never sampled */
} hl_thread;

/* What is waited for. An address that is initialised or allocated anew is a new object. */
typedef struct hl_sync_object {
    hl_object_type type;
    uint32_t process;
    uint64_t address; /* for a join, the thread joined or HL_NO_THREAD; 0 where there is none */
    uint32_t stack;   /* where it came from, in the way that `origin` says */
    enum {
        HL_FIRST_USED,
        HL_INITIALISED,
        HL_ALLOCATED
    } origin;
    const char *function; /* for MPI, the call */
    uint64_t position;    /* in the module map, when it was first seen */
    bool named;
    uint32_t ordinal;       /* among those that would have its label; 0 if it is alone */
    char *variable, *label; /* see names.h */
} hl_sync_object;

enum {
    HL_HOLD_SHARED = 1 << 0,
    HL_HOLD_NESTED = 1 << 1,    /* its thread had the lock already */
    HL_HOLD_CONTENDED = 1 << 2, /* its thread had to wait */
};

/* A critical section. Taking a semaphore is one of no length. */
typedef struct hl_hold {
    uint64_t start, end;
    uint32_t object, thread, stack, flags;
} hl_hold;

/* Branch numbers in its process's trace, over all threads: from `first` up to but not including
 * `end`. */
typedef struct hl_hold_branches {
    uint64_t first, end; /* `end` is UINT64_MAX if the lock was never released */
} hl_hold_branches;

/* A message that was both sent and received. */
typedef struct hl_matched_message {
    uint64_t sent, received, bytes;
    uint64_t awaited;  /* from when the receiver stood waiting for it; `sent` if it did not */
    uint32_t from, to; /* threads */
    uint32_t send_stack, receive_stack;
    int32_t tag;
} hl_matched_message;

typedef enum hl_region_kind {
    HL_REGION_OPENMP,  /* a parallel construct; each of its barriers ends a phase */
    HL_REGION_BARRIER, /* the work before a pthread barrier */
    HL_REGION_JOIN,    /* threads of one function, made together and then joined */
} hl_region_kind;

/* One thread's part in a phase. */
typedef struct hl_phase_part {
    uint64_t start, end;
    uint32_t thread;
} hl_phase_part;

/* Work that several threads must all finish before any goes on. */
typedef struct hl_phase {
    uint64_t start, end;
    hl_region_kind kind;
    uint32_t stack;
    uint32_t first_part, parts;
} hl_phase;

/* A thread that holds one object and wants another, which the next step's thread holds. */
typedef struct hl_cycle_step {
    uint64_t time;
    uint32_t thread;
    uint32_t held, held_stack; /* `held` is 0 if the step before wants no lock of this thread's */
    uint32_t wanted, wanted_stack;
} hl_cycle_step;

typedef struct hl_deadlock {
    bool actual;
    HL_ARRAY(hl_cycle_step) steps;
} hl_deadlock;

/* A piece of the critical path. */
typedef struct hl_critical_interval {
    uint64_t start, end;
    uint32_t thread;
    uint32_t stack;  /* of the wait; or for work, of the call that it leads up to */
    uint32_t object; /* what was waited for, or what that call handed on; 0 for none */
    uint8_t state;   /* HL_STATE_RUNNING for all time between waits */
    bool serial;     /* all other threads were waiting, or there were none */
} hl_critical_interval;

typedef struct hl_run_process {
    char *path;
    hl_event_reader *reader;
    const hl_process *process;
    const hl_meta *meta;
    hl_symbols *symbols;
    uint64_t start, end;
    uint64_t heap_end; /* just after its last allocation or free; 0 if it has none */
} hl_run_process;

/* Turns a time in the process's file into one in the run. */
static inline uint64_t hl_run_time(const hl_run_process *process, uint64_t time)
{
    return process->start + hl_least(hl_excess(time, process->process->start), HL_LONGEST_TIME);
}

/* What a run keeps besides threads and waits. Each costs memory in proportion to its events. */
enum {
    HL_KEEP_LOCKS = 1 << 0, /* holds and potential deadlocks */
    HL_KEEP_PATH = 1 << 1,  /* the critical path */
    HL_KEEP_ALL = HL_KEEP_LOCKS | HL_KEEP_PATH,

    /* A trace is read without its run's others, so that its events share an axis with its branches.
     */
    HL_KEEP_ONE_TRACE = 1 << 2
};

typedef struct hl_thread_run {
    char *path, *command; /* of the first file named */
    hl_event_clock clock; /* on instructions, no time says anything of contention */
    uint64_t length;
    char *flaw;           /* NULL, or why the run is incomplete */
    char *note;           /* NULL, or as in hl_run_files */
    uint32_t blind_spots; /* of all processes; see hl_blind_spot_text */
    uint32_t ranks;       /* 0 without MPI */

    HL_ARRAY(hl_run_process) processes; /* with MPI, the ranks in order, and no launcher */
    HL_ARRAY(char *) stale;             /* files left out, since they are from another run */
    HL_ARRAY(hl_thread) threads;        /* by process, then in order of creation */
    HL_ARRAY(hl_sync_object) objects;   /* number 0 is none */

    HL_ARRAY(hl_hold) holds;                  /* by process, then by start */
    HL_ARRAY(hl_hold_branches) hold_branches; /* one for each hold; empty unless from a trace */
    HL_ARRAY(hl_deadlock) deadlocks;          /* the actual ones first */
    bool orders_unsearched; /* there were too many orders of locks to try them all */

    HL_ARRAY(hl_matched_message) transfers; /* by `sent` */
    uint64_t unmatched;                     /* sends and receives whose other end is missing */
    HL_ARRAY(hl_phase) phases;
    HL_ARRAY(hl_phase_part) parts;
    HL_ARRAY(hl_critical_interval) critical_path; /* in order; empty on the instruction clock */

    struct hl_run_names *names;
} hl_thread_run;

/* The process that a thread belongs to. */
static inline const hl_process *hl_thread_process(const hl_thread_run *run, uint32_t thread)
{
    return run->processes.items[run->threads.items[thread].process].process;
}

/* A range of time, a set of threads, and the sites whose calls count. */
typedef struct hl_selection {
    uint64_t start, end;
    const bool *threads;          /* by thread; NULL for all */
    struct hl_site_filter *sites; /* see site_filter.h; NULL for all */
} hl_selection;

#define HL_WHOLE_RUN ((hl_selection){.end = UINT64_MAX})

/* Whether the thread is in the set. */
static inline bool hl_selects_thread(const hl_selection *selection, uint32_t thread)
{
    return !selection->threads || selection->threads[thread];
}

/* Whether the time is in the range. */
static inline bool hl_selects_time(const hl_selection *selection, uint64_t time)
{
    return selection->start <= time && time < selection->end;
}

/* How much of a span lies in the range. */
static inline uint64_t hl_selected_time(const hl_selection *selection, uint64_t start, uint64_t end)
{
    return hl_excess(hl_least(end, selection->end), hl_most(start, selection->start));
}

/* The number of the thread's first wait that ends at or after `time`; their count if none does. */
size_t hl_first_wait_from(const hl_thread *thread, uint64_t time);

/* The thread's latest wait; NULL if it has none. */
hl_wait *hl_last_wait(const hl_thread_run *run, uint32_t thread);

/* While the run is being loaded, the wait that the thread is still in; or else NULL. */
hl_wait *hl_open_wait(const hl_thread_run *run, uint32_t thread);

#endif
