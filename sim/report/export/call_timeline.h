/* Makes a timeline of a trace's longest calls, on the instruction clock. */
#ifndef HL_SIM_REPORT_EXPORT_CALL_TIMELINE_H
#define HL_SIM_REPORT_EXPORT_CALL_TIMELINE_H

#include "sim/report/export/timeline.h"
#include "traces/format/reader.h"
#include "traces/symbols/symbols.h"

enum {
    HL_MAX_TIMELINE_CALLS = 200000
};

/* Collects at most HL_MAX_TIMELINE_CALLS calls from the batches of a trace. */
typedef struct hl_call_log hl_call_log;

/* `symbols` must outlive the log. Free *out even if this fails. */
hl_status hl_call_log_create(hl_call_log **out, hl_symbols *symbols, hl_error *err);

/* Takes the next batch of the trace. */
hl_status hl_call_log_add(hl_call_log *log, const hl_batch *batch, hl_error *err);

/* Call once, after the reader's last batch. Fills a zeroed timeline, which the caller frees. */
hl_status hl_call_log_finish(hl_call_log *log, const hl_reader *reader, const hl_window *window,
                             hl_timeline *timeline, hl_error *err);

/* Gives the time at which the first batch started, and that at which the last one ended. */
void hl_call_log_range(const hl_call_log *log, uint64_t *start, uint64_t *end);

/* Accepts NULL. */
void hl_call_log_free(hl_call_log *log);

#endif
