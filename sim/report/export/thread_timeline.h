/* Makes a timeline of a run's waits, locks and messages. Nothing is left out. */
#ifndef HL_SIM_REPORT_EXPORT_THREAD_TIMELINE_H
#define HL_SIM_REPORT_EXPORT_THREAD_TIMELINE_H

#include "sim/report/export/timeline.h"
#include "sim/threads/run.h"

/*
 * Fills a zeroed timeline, which the caller frees even if this fails. The run must have been loaded
 * with HL_KEEP_LOCKS.
 */
hl_status hl_timeline_of_threads(hl_timeline *timeline, hl_thread_run *run, hl_error *err);

/*
 * Adds a second lane for each thread to the timeline of a trace's calls, with its waits and locks
 * in `range`. If `thread` is not 0, only that one gets a lane. The trace must have been made with
 * --sync.
 */
hl_status hl_timeline_add_waits(hl_timeline *timeline, const char *trace, hl_binaries *binaries,
                                const hl_meta *meta, uint32_t thread, hl_selection range,
                                hl_error *err);

#endif
