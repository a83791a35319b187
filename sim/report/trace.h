/* How a trace itself is described. docs/commands/info.md defines the keys. */
#ifndef HL_SIM_REPORT_TRACE_H
#define HL_SIM_REPORT_TRACE_H

#include "sim/paths/processes.h"
#include "sim/paths/trace_counts.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"

extern const hl_fields hl_trace_fields, hl_trace_info_fields, hl_thread_count_fields,
    hl_module_fields, hl_process_info_fields, hl_program_info_fields;

/*
 * A new object with what every result from a trace starts with: the trace's name, and whether it is
 * complete. Both arguments are NULL for a result that has no trace.
 */
json_t *hl_json_trace(const char *path, const hl_reader *reader);

/* The same, with a flaw or NULL in place of the reader. */
json_t *hl_json_trace_with_flaw(const char *path, const char *flaw);

/* A new object with all that `info` tells of one file. The reader has been read, and the counts
 * finished. */
json_t *hl_json_trace_info(const char *path, const hl_reader *reader,
                           const hl_trace_counts *counts);

/* The part of that which needs no reading: `command`, `ending`, `instructions` and `branches`. */
json_t *hl_json_trace_outline(const hl_run_file *process, const hl_reader *reader);

/*
 * Joins objects of either kind, one for each of the chosen processes, into a new one for them all.
 * `path` and `flaw` are of the whole. NULL when memory runs out.
 */
json_t *hl_json_run_info(const char *path, const char *flaw, const hl_processes *chosen,
                         const json_t *infos);

#endif
