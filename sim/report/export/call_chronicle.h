/* Makes a chronicle of a trace's longest calls, on the instruction clock. */
#ifndef HL_SIM_REPORT_EXPORT_CALL_CHRONICLE_H
#define HL_SIM_REPORT_EXPORT_CALL_CHRONICLE_H

#include "sim/report/export/chronicle.h"
#include "traces/format/reader.h"
#include "traces/symbols/symbols.h"

enum {
    HL_MAX_CHRONICLE_CALLS = 200000
};

typedef struct hl_call_log hl_call_log;

/* Free it even if this fails. */
hl_status hl_call_log_create(hl_call_log **out, hl_symbols *symbols, hl_error *err);
hl_status hl_call_log_add(hl_call_log *log, const hl_batch *batch, hl_error *err);

/* Call it once, after the reader's last batch, on a zeroed chronicle. */
hl_status hl_call_log_finish(hl_call_log *log, const hl_reader *reader, const hl_window *window,
                             hl_chronicle *chronicle, hl_error *err);

/* Where the first batch started, and where the last one ended. */
void hl_call_log_range(const hl_call_log *log, uint64_t *start, uint64_t *end);

void hl_call_log_free(hl_call_log *log); /* accepts NULL */

#endif
