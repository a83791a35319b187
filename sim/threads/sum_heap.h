/* Use of the heap, added up. A block belongs to the thread that allocated it. */
#ifndef HL_SIM_THREADS_SUM_HEAP_H
#define HL_SIM_THREADS_SUM_HEAP_H

#include "sim/threads/summary.h"

typedef struct hl_heap_total {
    uint32_t owner; /* a thread or a site */
    uint64_t allocations, bytes;
    uint64_t peak; /* the most bytes in use at once, in any one process */
    uint64_t live; /* bytes in use at the end of the range */
} hl_heap_total;

typedef HL_ARRAY(hl_heap_total) hl_heap_totals;

typedef struct hl_heap_summary {
    hl_heap_total all;
    hl_heap_totals threads; /* in the run's order */
    hl_heap_totals sites;
} hl_heap_summary;

/* Totals for all, for each thread, and for each site that allocated. Reads the run's files again.
 */
hl_status hl_sum_heap(hl_heap_summary *summary, hl_thread_run *run, const hl_selection *selection,
                      hl_error *err);

/* Frees both lists, and leaves the summary zeroed. */
void hl_heap_summary_free(hl_heap_summary *summary);

#endif
