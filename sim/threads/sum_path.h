/* The critical path, added up. The run needs HL_KEEP_PATH. */
#ifndef HL_SIM_THREADS_SUM_PATH_H
#define HL_SIM_THREADS_SUM_PATH_H

#include "sim/threads/summary.h"

typedef struct hl_path_total {
    uint32_t thread, site, object; /* that of the longest interval */
    hl_thread_state state;
    uint64_t time, serial;
    hl_extent longest; /* of its intervals */
} hl_path_total;

typedef HL_ARRAY(hl_path_total) hl_path_totals;

/* A total for each thread, state and site on the path. The caller frees its `items`. */
hl_status hl_sum_critical_path(hl_path_totals *totals, hl_thread_run *run,
                               const hl_selection *selection, hl_error *err);

#endif
