/* Follows every thread's call stack through a trace. docs/commands/calltree.md has the rules. */
#ifndef HL_SIM_ANALYSIS_CALLS_H
#define HL_SIM_ANALYSIS_CALLS_H

#include "sim/analysis/call_tree.h"
#include "traces/format/reader.h"

typedef struct hl_calls hl_calls;

/* The tree gets its `sites` only if asked, as they cost time. The symbols must outlive it. */
hl_status hl_calls_create(hl_calls **out, hl_symbols *symbols, bool with_sites, hl_error *err);

hl_status hl_calls_add(hl_calls *calls, const hl_batch *batch, hl_error *err);

/* Call it once, after the reader's last batch. The tree lives as long as `calls`. */
hl_status hl_calls_finish(hl_calls *calls, const hl_reader *reader, const hl_window *window,
                          const hl_call_tree **tree, hl_error *err);

/* Of all threads, once finished. */
uint64_t hl_calls_instructions(const hl_calls *calls);

void hl_calls_free(hl_calls *calls); /* accepts NULL */

#endif
