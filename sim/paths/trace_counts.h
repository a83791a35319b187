/* Counts a trace's branches and instructions, by kind and by thread. */
#ifndef HL_SIM_PATHS_TRACE_COUNTS_H
#define HL_SIM_PATHS_TRACE_COUNTS_H

#include "traces/format/per_thread.h"
#include "traces/format/reader.h"

/* Zeroed, it is empty. */
typedef struct hl_trace_counts {
    hl_position total;
    uint64_t kinds[HL_KIND_COUNT];
    uint64_t gaps;                      /* places where the trace lacks some branches */
    HL_PER_THREAD(hl_position) threads; /* the lengths of those that ran or ended in the window */

    hl_position first, last;            /* the span of the batches seen */
    uint64_t dictionary;                /* of the latest batch */
    HL_ARRAY(struct hl_run_kinds) runs; /* one for each run of that dictionary */
} hl_trace_counts;

/* Counts the trace's next batch. Fails only when memory runs out. */
hl_status hl_trace_counts_add(hl_trace_counts *counts, const hl_batch *batch, hl_error *err);

/* The same without `kinds`, for a caller that has summed the batch's runs anyway. */
hl_status hl_trace_counts_add_length(hl_trace_counts *counts, const hl_batch *batch,
                                     hl_position length, hl_error *err);

/*
 * Call once, after the last batch. Fills in `kinds`, adds what the threads that ended inside the
 * window retired after their last branch, and sorts `threads`.
 */
hl_status hl_trace_counts_finish(hl_trace_counts *counts, const hl_reader *reader,
                                 const hl_window *window, hl_error *err);

void hl_trace_counts_free(hl_trace_counts *counts); /* accepts a zeroed one */

#endif
