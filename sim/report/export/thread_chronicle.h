/* Makes a chronicle of a run's waits, locks and messages. Nothing is left out. */
#ifndef HL_SIM_REPORT_EXPORT_THREAD_CHRONICLE_H
#define HL_SIM_REPORT_EXPORT_THREAD_CHRONICLE_H

#include "sim/report/export/chronicle.h"
#include "sim/threads/run.h"

/* The run must have been loaded with HL_KEEP_LOCKS, and the chronicle zeroed. */
hl_status hl_chronicle_of_threads(hl_chronicle *chronicle, hl_thread_run *run, hl_error *err);

/*
 * Gives the chronicle of a trace's calls a second lane for each thread, or for `thread` if that is
 * not 0, with its waits and locks in the range. The trace was made with --sync.
 */
hl_status hl_chronicle_add_waits(hl_chronicle *chronicle, const char *trace, const hl_meta *meta,
                                 uint32_t thread, hl_selection range, hl_error *err);

#endif
