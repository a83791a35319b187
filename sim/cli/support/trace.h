/*
 * What every command that reads a trace shares: the window options, progress, names and warnings.
 */
#ifndef HL_SIM_CLI_SUPPORT_TRACE_H
#define HL_SIM_CLI_SUPPORT_TRACE_H

#include <jansson.h>

#include "sim/cli/support/command.h"
#include "sim/paths/processes.h"
#include "sim/study/setup.h"
#include "traces/symbols/symbols.h"

typedef struct cli_window {
    uint64_t skip, count, skip_branches, count_branches, thread;
    const char *start_at, *stop_at, *process;
    hl_binaries *binaries;
} cli_window;

// clang-format off
#define CLI_WINDOW_OPTIONS(window)                                                                 \
    CLI_PROCESS_OPTION(&(window)->process), CLI_WINDOW_BOUNDS(window),                             \
    CLI_BINARY_OPTION(&(window)->binaries)

#define CLI_PROCESS_OPTION(text)                                                                   \
    {"process", "WHICH", "of a run, only the process of this number or program", cli_take_text,    \
     text, 0}

/* These alone also fill an hl_setup. */
#define CLI_WINDOW_BOUNDS(window)                                                                  \
    {"start-at", "FUNCTION", "start where it is first entered", cli_take_text,                     \
     &(window)->start_at, 0},                                                                      \
    {"stop-at", "FUNCTION", "stop where it is next entered", cli_take_text, &(window)->stop_at,    \
     0},                                                                                           \
    {"skip", "N", "pass over N instructions, such as 200M", cli_take_count, &(window)->skip, 0},   \
    {"count", "N", "stop after N instructions", cli_take_positive, &(window)->count, 0},           \
    {"skip-branches", "N", "pass over N branches", cli_take_count, &(window)->skip_branches, 0},   \
    {"count-branches", "N", "stop after N branches", cli_take_positive,                            \
     &(window)->count_branches, 0},                                                                \
    {"thread", "N", "read only this thread", cli_take_positive, &(window)->thread, 0}
// clang-format on

/* Whether it leaves out any part of a process. */
bool cli_window_has_bounds(const cli_window *window);

/* Its bounds, as the library takes them. */
hl_setup cli_window_setup(const cli_window *asked);

/* hl_processes_choose and hl_processes_keep_one, with what they have to tell the user. */
hl_status cli_choose_processes(hl_processes *chosen, const char *path, const cli_window *window,
                               hl_error *err);
hl_status cli_keep_one_process(hl_processes *chosen, const cli_window *window,
                               const char *preferred, hl_error *err);

/*
 * For results that are kept or passed on under the name of one file. Keeps one process, and fails
 * if the one that did most work is missing. Free the result even then.
 */
hl_status cli_choose_file(hl_processes *chosen, const char *path, const cli_window *window,
                          hl_error *err);

typedef struct cli_trace {
    hl_processes chosen; /* zeroed if the trace is one program of a cli_run */
    const char *path;    /* of the file that is read, or the first of them */
    hl_window window;    /* for opening further readers on the same part */
    hl_reader *reader;
    hl_symbols *symbols;
    hl_binaries *binaries; /* or NULL */
} cli_trace;

/*
 * Opens a reader on the window, and the symbols, of one process of the run that `path` stands for.
 * The caller closes the trace, even if this fails.
 */
hl_status cli_trace_open(cli_trace *trace, const char *path, const cli_window *window,
                         hl_error *err);

/* The same for all the processes of a program, as run.h reads them. The trace must be zeroed. */
hl_status cli_trace_open_program(cli_trace *trace, const hl_processes *chosen,
                                 const hl_program *program, const cli_window *window,
                                 hl_error *err);

/* Before any reading, makes a trace of one process read this window instead. Its symbols are new.
 */
hl_status cli_trace_narrow(cli_trace *trace, const hl_window *window, hl_error *err);

/*
 * Gives every batch of the window to `take`, showing progress. Stops at the first status that is
 * not HL_OK, and returns it.
 */
typedef hl_status cli_batch_taker(void *taker, const hl_batch *batch, hl_error *err);
hl_status cli_trace_read(cli_trace *trace, cli_batch_taker *take, void *taker, hl_error *err);

/* Returns the result, whose reference it takes, with the fields that say what it is from. */
json_t *cli_trace_result(const cli_trace *trace, json_t *result);

/* In text output, the line that marks a result as incomplete; nothing if it is not. */
void cli_trace_print_flaw(const cli_trace *trace);
void cli_print_flaw(const char *flaw);

/* The warning that goes with that line; nothing if `flaw` is NULL. */
void cli_warn_of_flaw(const char *path, const char *flaw);

/*
 * Frees all, and returns `status`. If that is HL_OK, first warns of an incomplete trace and of
 * files that gave no names.
 */
hl_status cli_trace_close(cli_trace *trace, hl_status status);

/* The same, but leaves the warning of an incomplete trace to the caller. */
hl_status cli_trace_release(cli_trace *trace, hl_status status);

#endif
