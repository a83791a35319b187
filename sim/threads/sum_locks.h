/* The use of each lock and semaphore, added up. The run needs HL_KEEP_LOCKS. */
#ifndef HL_SIM_THREADS_SUM_LOCKS_H
#define HL_SIM_THREADS_SUM_LOCKS_H

#include "sim/threads/summary.h"

/* One thread's use of a lock from one site. One that is not selected only has `blocking`. */
typedef struct hl_lock_holder {
    uint32_t object, thread, site;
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

/* A total for each lock, which points to its holders. The one most waited for comes first. */
hl_status hl_sum_locks(hl_lock_summary *summary, hl_thread_run *run, const hl_selection *selection,
                       hl_error *err);

/* Frees both lists, and leaves the summary zeroed. */
void hl_lock_summary_free(hl_lock_summary *summary);

/* Whether any of its steps is selected. */
bool hl_selects_deadlock(const hl_selection *selection, const hl_deadlock *deadlock);

#endif
