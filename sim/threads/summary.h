/*
 * A run added up over a selection, for the commands, the viewer and the database alike.
 *
 * Times are cut to the range, so those of adjoining ranges add up. What is counted belongs to the
 * range in which it starts. A `site` is a number for hl_run_site_numbered. Each function fills a
 * result that is to be freed even on failure, and lists what is heaviest first.
 */
#ifndef HL_SIM_THREADS_SUMMARY_H
#define HL_SIM_THREADS_SUMMARY_H

#include "sim/threads/names.h"

/* When something happened: from the start of its first time to the end of its last. */
typedef struct hl_extent {
    uint64_t start, end;
} hl_extent;

/* A zeroed extent is empty. */
static inline void hl_extent_add(hl_extent *extent, uint64_t start, uint64_t end)
{
    if (!extent->end || start < extent->start)
        extent->start = start;
    if (end > extent->end)
        extent->end = end;
}

/* Threads */

typedef struct hl_thread_times {
    uint64_t alive;
    uint64_t in[HL_STATES]; /* adds up to `alive` */
    uint64_t spinning;      /* of its waits, on a processor */
    uint64_t waits;         /* how many */
} hl_thread_times;

hl_thread_times hl_thread_times_of(const hl_thread_row *row, uint64_t start, uint64_t end);

/* Waits, by where they happened */

typedef struct hl_wait_site {
    uint32_t site, object; /* the first such object */
    bool mixed;            /* whether there were others */
    hl_thread_state state;
    uint64_t count, time, spinning;
    hl_extent extent;
} hl_wait_site;

typedef HL_ARRAY(hl_wait_site) hl_wait_sites;
hl_status hl_sum_wait_sites(hl_wait_sites *sites, hl_thread_run *run, const hl_selection *selection,
                            hl_error *err);

/* A call, or at a leaf, the wait itself. */
typedef struct hl_wait_node {
    uint32_t parent, depth; /* a root has depth 0, and no parent */
    uint32_t site;          /* 0 at a leaf */
    uint32_t object;        /* at a leaf, the first such object; and else 0 */
    bool mixed;             /* whether there were others */
    hl_thread_state state;  /* at a leaf */
    uint64_t count, time;
} hl_wait_node;

/* Each node comes before its children, and they before its next sibling. */
typedef HL_ARRAY(hl_wait_node) hl_wait_tree;
hl_status hl_sum_wait_tree(hl_wait_tree *tree, hl_thread_run *run, const hl_selection *selection,
                           hl_error *err);

/* Locks and semaphores; needs HL_KEEP_LOCKS */

/* One thread's use of a lock from one site. Threads that are not selected only have `blocking`. */
typedef struct hl_lock_holder {
    uint32_t object, row, site;
    uint64_t acquisitions, held;
    uint64_t blocking; /* the time that selected threads waited meanwhile */
} hl_lock_holder;

typedef struct hl_lock_total {
    uint32_t object;
    uint32_t threads; /* that took it */
    uint64_t acquisitions, contended;
    uint64_t held, waited, longest_wait;
    hl_extent waiting;
    uint32_t first_holder, holders;
} hl_lock_total;

typedef struct hl_lock_summary {
    HL_ARRAY(hl_lock_total) locks;
    HL_ARRAY(hl_lock_holder) holders;
} hl_lock_summary;

hl_status hl_sum_locks(hl_lock_summary *summary, hl_thread_run *run, const hl_selection *selection,
                       hl_error *err);
void hl_lock_summary_free(hl_lock_summary *summary);

/* Whether any of its steps is selected. */
bool hl_selects_deadlock(const hl_selection *selection, const hl_deadlock *deadlock);

/* Parallel regions. A thread's work is its part of a phase, less its wait for a processor. */

typedef struct hl_region_total {
    hl_region_kind kind;
    uint32_t site;
    uint32_t threads; /* the most in any phase */
    uint32_t slowest; /* the row that was furthest over the mean, in all */
    uint64_t phases;
    uint64_t longest, mean; /* the threads' work, each summed over phases */
    uint64_t lost;          /* by all threads, each against the longest */
    hl_extent extent;
} hl_region_total;

typedef HL_ARRAY(hl_region_total) hl_region_totals;
hl_status hl_sum_regions(hl_region_totals *regions, hl_thread_run *run,
                         const hl_selection *selection, hl_error *err);

/* The critical path, by thread, state and site; needs HL_KEEP_PATH */

typedef struct hl_path_total {
    uint32_t row, site, object; /* that of the longest stretch */
    hl_thread_state state;
    uint64_t time, serial;
    hl_extent longest; /* of its stretches */
} hl_path_total;

typedef HL_ARRAY(hl_path_total) hl_path_totals;
hl_status hl_sum_critical_path(hl_path_totals *totals, hl_thread_run *run,
                               const hl_selection *selection, hl_error *err);

/* Messages that a selected thread sent or received */

typedef struct hl_message_total {
    uint32_t from, to;                /* ranks */
    uint32_t send_site, receive_site; /* 0 in the matrix */
    uint64_t messages, bytes;
    uint64_t late_messages;
    uint64_t late;   /* the time that receivers waited before the send began */
    uint64_t caused; /* of that, while the sender was not itself waiting in MPI */
    hl_extent lateness;
} hl_message_total;

typedef HL_ARRAY(hl_message_total) hl_message_totals;

/* By sender, then by receiver. */
hl_status hl_sum_message_matrix(hl_message_totals *matrix, hl_thread_run *run,
                                const hl_selection *selection, hl_error *err);
hl_status hl_sum_late_senders(hl_message_totals *senders, hl_thread_run *run,
                              const hl_selection *selection, hl_error *err);

/* The heap; needs HL_KEEP_HEAP. A block belongs to the thread that allocated it. */

typedef struct hl_heap_total {
    uint32_t owner; /* a row or a site */
    uint64_t allocations, bytes;
    uint64_t peak; /* the most bytes in use at once, in any one process */
    uint64_t live; /* bytes in use at the end of the range */
} hl_heap_total;

typedef HL_ARRAY(hl_heap_total) hl_heap_totals;

typedef struct hl_heap_summary {
    hl_heap_total all;
    hl_heap_totals threads; /* in the order of rows */
    hl_heap_totals sites;
} hl_heap_summary;

hl_status hl_sum_heap(hl_heap_summary *summary, hl_thread_run *run, const hl_selection *selection,
                      hl_error *err);
void hl_heap_summary_free(hl_heap_summary *summary);

#endif
