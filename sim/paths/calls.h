/* Follows every thread's call stack through a trace. docs/commands/calltree.md has the rules. */
#ifndef HL_SIM_PATHS_CALLS_H
#define HL_SIM_PATHS_CALLS_H

#include "sim/paths/call_tree.h"
#include "traces/format/reader.h"

typedef struct hl_calls hl_calls;

/*
 * The tree gets its `sites` only if asked, as they cost time. The symbols must outlive *out, which
 * the caller frees.
 */
hl_status hl_calls_create(hl_calls **out, hl_symbols *symbols, bool with_sites, hl_error *err);

/* One call. Its times are instructions of all threads. */
typedef struct hl_call_span {
    uint64_t start, end;
    uint32_t thread, function;
} hl_call_span;

/* From now on, tells `watcher` of each call as it ends, if it lasted at least *least. */
typedef void hl_call_watcher(void *context, const hl_call_span *call);
void hl_calls_watch(hl_calls *calls, hl_call_watcher *watcher, void *context,
                    const uint64_t *least);

/* Takes the trace's next batch, and does not keep it. */
hl_status hl_calls_add(hl_calls *calls, const hl_batch *batch, hl_error *err);

/* Call it once, after the reader's last batch. The tree lives as long as `calls`. */
hl_status hl_calls_finish(hl_calls *calls, const hl_reader *reader, const hl_window *window,
                          const hl_call_tree **tree, hl_error *err);

/* The instructions of all threads. Valid after hl_calls_finish. */
uint64_t hl_calls_instructions(const hl_calls *calls);

void hl_calls_free(hl_calls *calls); /* accepts NULL */

#endif
