/*
 * What every command that reads a trace shares: the window options, progress, names and warnings.
 */
#ifndef HL_SIM_CLI_SUPPORT_TRACE_H
#define HL_SIM_CLI_SUPPORT_TRACE_H

#include <jansson.h>

#include "sim/cli/support/command.h"
#include "traces/format/reader.h"
#include "traces/symbols/symbols.h"

typedef struct cli_window {
    uint64_t skip, count, skip_branches, count_branches, thread;
    const char *start_at;
    hl_binaries *binaries;
} cli_window;

// clang-format off
#define CLI_WINDOW_OPTIONS(window) CLI_WINDOW_BOUNDS(window), CLI_BINARY_OPTION(&(window)->binaries)

/* These alone also fill an hl_setup. */
#define CLI_WINDOW_BOUNDS(window)                                                                  \
    {"start-at", "FUNCTION", "start where it is first entered", cli_take_text,                     \
     &(window)->start_at, 0},                                                                      \
    {"skip", "N", "pass over N instructions, such as 200M", cli_take_count, &(window)->skip, 0},   \
    {"count", "N", "stop after N instructions", cli_take_positive, &(window)->count, 0},           \
    {"skip-branches", "N", "pass over N branches", cli_take_count, &(window)->skip_branches, 0},   \
    {"count-branches", "N", "stop after N branches", cli_take_positive,                            \
     &(window)->count_branches, 0},                                                                \
    {"thread", "N", "read only this thread", cli_take_positive, &(window)->thread, 0}
// clang-format on

typedef struct cli_trace {
    const char *path;
    hl_window window; /* for opening further readers on the same part */
    hl_reader *reader;
    hl_symbols *symbols;
    hl_binaries *binaries; /* or NULL */
} cli_trace;

/*
 * Opens a reader on the window, and the trace's symbols. The caller closes the trace, even if this
 * fails.
 */
hl_status cli_trace_open(cli_trace *trace, const char *path, const cli_window *window,
                         hl_error *err);

/* The same, where a --binary may be for another trace. Then call hl_binaries_check_used. */
hl_status cli_trace_open_one_of_many(cli_trace *trace, const char *path, const cli_window *window,
                                     hl_error *err);

/*
 * Gives every batch of the window to `take`, showing progress. Stops at the first status that is
 * not HL_OK, and returns it.
 */
typedef hl_status cli_batch_taker(void *taker, const hl_batch *batch, hl_error *err);
hl_status cli_trace_read(cli_trace *trace, cli_batch_taker *take, void *taker, hl_error *err);

/* Returns the result, whose reference it takes, with the fields of hl_json_trace in front. */
json_t *cli_trace_result(const cli_trace *trace, json_t *result);

/* In text output, the line that marks a result as incomplete; nothing if it is not. */
void cli_trace_print_flaw(const cli_trace *trace);

/*
 * Frees all, and returns `status`. If that is HL_OK, first warns of an incomplete trace and of
 * files that gave no names.
 */
hl_status cli_trace_close(cli_trace *trace, hl_status status);

#endif
