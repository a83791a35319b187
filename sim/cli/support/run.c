/* Opens each program of a run in turn, and says what the result covers. */
#include "sim/cli/support/run.h"

#include "sim/cli/support/terminal.h"
#include "sim/report/trace.h"

enum {
    NAMED_PROGRAMS = 5
};

static hl_status note_use_of_binaries(const cli_run *run, hl_error *err)
{
    for (size_t i = 0; run->window->binaries && i < run->chosen.count; i++) {
        hl_reader *reader;
        HL_TRY(hl_reader_open(&reader, run->chosen.items[i]->path, NULL, err));
        hl_binaries_note_use(run->window->binaries, &hl_reader_meta(reader)->modules);
        hl_reader_close(reader);
    }
    return HL_OK;
}

hl_status cli_run_open_one_of_many(cli_run *run, const char *path, const cli_window *window,
                                   const char *preferred, hl_error *err)
{
    *run = (cli_run){.window = window};
    HL_TRY(cli_choose_processes(&run->chosen, path, window, err));
    HL_TRY(note_use_of_binaries(run, err));
    if (cli_window_has_bounds(window))
        HL_TRY(cli_keep_one_process(&run->chosen, window, preferred, err));
    run->path = run->chosen.count == 1 ? run->chosen.items[0]->path : run->chosen.run->path;
    return HL_OK;
}

hl_status cli_run_open(cli_run *run, const char *path, const cli_window *window, hl_error *err)
{
    HL_TRY(cli_run_open_one_of_many(run, path, window, NULL, err));
    return hl_binaries_check_used(window->binaries, err);
}

hl_status cli_run_open_program(cli_run *run, const hl_program *program, cli_trace *trace,
                               hl_error *err)
{
    *trace = (cli_trace){0};
    HL_TRY(cli_trace_open_program(trace, &run->chosen, program, run->window, err));
    if (hl_reader_flaw(trace->reader))
        hl_error_set(&run->flaw, "%s", hl_reader_flaw(trace->reader));
    return HL_OK;
}

hl_status cli_run_analyse(cli_run *run, cli_analysis *analyse, void *context, const char *key,
                          json_t *results, hl_error *err)
{
    for (size_t i = 0; i < run->chosen.programs.count; i++) {
        const hl_program *program = &run->chosen.programs.items[i];
        cli_trace trace;
        json_t *result = NULL;
        hl_status status = cli_run_open_program(run, program, &trace, err);
        if (status == HL_OK)
            status = analyse(&trace, context, &result, err);
        HL_TRY(cli_trace_release(&trace, status));
        hl_json_mark_rows(json_object_get(result, key), program->busiest);
        json_array_append_new(results, result);
    }
    return HL_OK;
}

const char *cli_run_flaw(const cli_run *run)
{
    return *run->flaw.message ? run->flaw.message : NULL;
}

json_t *cli_run_result(const cli_run *run, json_t *result)
{
    json_t *document = hl_json_trace_with_flaw(run->path, cli_run_flaw(run));
    json_object_update_new(document, result);
    hl_json_add_processes(document, &run->chosen);
    return document;
}

void cli_run_print_heading(const cli_run *run)
{
    const hl_processes *chosen = &run->chosen;
    cli_print_flaw(cli_run_flaw(run));
    if (chosen->count == 1)
        return;
    printf("From %s of ", hl_counted(chosen->count, "process").text);
    cli_put_safely(run->path, stdout);
    for (size_t i = 0; i < chosen->programs.count && i < NAMED_PROGRAMS; i++) {
        const hl_program *program = &chosen->programs.items[i];
        fputs(i ? ", " : ": ", stdout);
        cli_put_safely(program->name, stdout);
        if (program->processes.count > 1)
            printf(" (%s)", hl_grouped(program->processes.count).text);
    }
    if (chosen->programs.count > NAMED_PROGRAMS)
        printf(", and %s",
               hl_counted(chosen->programs.count - NAMED_PROGRAMS, "other program").text);
    puts(".");
}

unsigned cli_run_screen(const cli_run *run)
{
    return run->chosen.count > 1 ? HL_SCREEN_PROGRAMS : 0;
}

hl_status cli_run_close(cli_run *run, hl_status status)
{
    if (status == HL_OK)
        cli_warn_of_flaw(run->path, cli_run_flaw(run));
    hl_processes_free(&run->chosen);
    return status;
}
