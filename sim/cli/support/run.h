/* What the commands that cover a whole run share. They read it one program at a time. */
#ifndef HL_SIM_CLI_SUPPORT_RUN_H
#define HL_SIM_CLI_SUPPORT_RUN_H

#include "sim/cli/support/trace.h"
#include "sim/report/processes.h"

/* Zeroed, it can be closed. */
typedef struct cli_run {
    hl_processes chosen;
    const cli_window *window;
    const char *path; /* as the user named it, or of the one process that is read */
    hl_error flaw;    /* empty if there is none */
} cli_run;

/*
 * Chooses the processes: those that --process names, and with a window just one of them. The window
 * must outlive the run. The caller closes the run, even if this fails.
 */
hl_status cli_run_open(cli_run *run, const char *path, const cli_window *window, hl_error *err);

/*
 * The same, where a --binary may be for another run; then call hl_binaries_check_used. If only one
 * process can be read, it is one of the `preferred` program if there is any. That may be NULL.
 */
hl_status cli_run_open_one_of_many(cli_run *run, const char *path, const cli_window *window,
                                   const char *preferred, hl_error *err);

/* Opens all the processes of a program as one trace. Call cli_trace_release even on failure. */
hl_status cli_run_open_program(cli_run *run, const hl_program *program, cli_trace *trace,
                               hl_error *err);

/* Reads the trace, and gives a new object. */
typedef hl_status cli_analysis(cli_trace *trace, void *context, json_t **result, hl_error *err);

/*
 * Analyses each program, the busiest first, and appends its result to `results`. The rows under
 * `key` gain their `program`.
 */
hl_status cli_run_analyse(cli_run *run, cli_analysis *analyse, void *context, const char *key,
                          json_t *results, hl_error *err);

/* NULL, or why the result is incomplete. It is known once a program has been opened. */
const char *cli_run_flaw(const cli_run *run);

/* As cli_trace_result. */
json_t *cli_run_result(const cli_run *run, json_t *result);

/* In text output, the lines that say that a result is incomplete, or is of several processes. */
void cli_run_print_heading(const cli_run *run);

/* HL_SCREEN_PROGRAMS if the rows can be from several processes, or else 0. */
unsigned cli_run_screen(const cli_run *run);

/* Frees all, and returns `status`. If that is HL_OK, first warns of an incomplete run. */
hl_status cli_run_close(cli_run *run, hl_status status);

#endif
