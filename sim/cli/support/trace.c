/* Turns the window options into a reader, and reports what the reader and the symbols noticed. */
#include "sim/cli/support/trace.h"

#include "sim/cli/support/terminal.h"
#include "sim/report/processes.h"
#include "sim/report/trace.h"

static hl_status check_window(const cli_window *asked, hl_error *err)
{
    bool by_branch = asked->skip_branches || asked->count_branches;
    if (by_branch && (asked->skip || asked->count))
        return hl_misuse(err, "give the window in instructions or in branches, not in both");
    if (asked->thread > HL_MAX_THREAD)
        return hl_misuse(err, "--thread: threads are numbered from 1 to %d", HL_MAX_THREAD);
    return HL_OK;
}

hl_setup cli_window_setup(const cli_window *asked)
{
    return (hl_setup){.start_at = asked->start_at,
                      .stop_at = asked->stop_at,
                      .skip = asked->skip,
                      .count = asked->count,
                      .skip_branches = asked->skip_branches,
                      .count_branches = asked->count_branches,
                      .thread = asked->thread};
}

static hl_status resolve_window(cli_trace *trace, const cli_window *asked, hl_error *err)
{
    hl_setup setup = cli_window_setup(asked);
    return hl_setup_window(&setup, trace->path, asked->binaries, &trace->window, err);
}

bool cli_window_has_bounds(const cli_window *window)
{
    return window->start_at || window->stop_at || window->skip || window->count ||
           window->skip_branches || window->count_branches || window->thread;
}

hl_status cli_choose_processes(hl_processes *chosen, const char *path, const cli_window *window,
                               hl_error *err)
{
    *chosen = (hl_processes){0};
    HL_TRY(check_window(window, err));
    HL_TRY(hl_processes_choose(chosen, path, window->process, err));
    if (chosen->run->note)
        cli_say("note: %s", chosen->run->note);
    return HL_OK;
}

hl_status cli_keep_one_process(hl_processes *chosen, const cli_window *window,
                               const char *preferred, hl_error *err)
{
    hl_process_needs needs = {preferred, window->start_at ? window->start_at : window->stop_at,
                              window->binaries};
    HL_TRY(hl_processes_keep_one(chosen, &needs, err));
    if (chosen->remark)
        cli_say("%s", chosen->remark);
    return HL_OK;
}

hl_status cli_choose_file(hl_processes *chosen, const char *path, const cli_window *window,
                          hl_error *err)
{
    HL_TRY(cli_choose_processes(chosen, path, window, err));
    HL_TRY(window->process ? HL_OK : hl_processes_check_busiest(chosen, err));
    return cli_keep_one_process(chosen, window, NULL, err);
}

static hl_status open_reader(cli_trace *trace, const hl_processes *chosen,
                             const hl_program *program, hl_error *err)
{
    HL_TRY(hl_processes_open(&trace->reader, chosen, program, &trace->window, err));
    HL_TRY(hl_symbols_create(&trace->symbols, &hl_reader_meta(trace->reader)->modules, err));
    hl_symbols_offer(trace->symbols, trace->binaries);
    return HL_OK;
}

hl_status cli_trace_open_program(cli_trace *trace, const hl_processes *chosen,
                                 const hl_program *program, const cli_window *window, hl_error *err)
{
    trace->path = program->processes.items[0]->path;
    trace->binaries = window->binaries;
    HL_TRY(resolve_window(trace, window, err));
    return open_reader(trace, chosen, program, err);
}

hl_status cli_trace_open(cli_trace *trace, const char *path, const cli_window *window,
                         hl_error *err)
{
    *trace = (cli_trace){.path = path};
    hl_processes *chosen = &trace->chosen;
    HL_TRY(cli_choose_processes(chosen, path, window, err));
    HL_TRY(cli_keep_one_process(chosen, window, NULL, err));
    HL_TRY(cli_trace_open_program(trace, chosen, chosen->programs.items, window, err));
    return hl_binaries_check_used(trace->binaries, err);
}

hl_status cli_trace_narrow(cli_trace *trace, const hl_window *window, hl_error *err)
{
    hl_symbols_free(trace->symbols);
    hl_reader_close(trace->reader);
    trace->symbols = NULL;
    trace->reader = NULL;
    trace->window = *window;
    return open_reader(trace, &trace->chosen, trace->chosen.programs.items, err);
}

hl_status cli_trace_read(cli_trace *trace, cli_batch_taker *take, void *taker, hl_error *err)
{
    hl_batch batch;
    hl_status status;
    while ((status = hl_reader_next(trace->reader, &batch, err)) == HL_OK) {
        HL_TRY(take(taker, &batch, err));
        cli_progress("reading: %.0f%%", 100 * hl_reader_progress(trace->reader));
    }
    cli_progress_end();
    return status == HL_END ? HL_OK : status;
}

json_t *cli_trace_result(const cli_trace *trace, json_t *result)
{
    json_t *document = hl_json_trace(trace->path, trace->reader);
    json_object_update_new(document, result);
    hl_json_add_processes(document, &trace->chosen);
    return document;
}

void cli_print_flaw(const char *flaw)
{
    if (!flaw)
        return;
    fputs("From an incomplete trace: ", stdout);
    cli_put_safely(flaw, stdout);
    puts(".");
}

void cli_trace_print_flaw(const cli_trace *trace)
{
    cli_print_flaw(hl_reader_flaw(trace->reader));
}

void cli_warn_of_flaw(const char *path, const char *flaw)
{
    if (flaw)
        cli_say("warning: %s is incomplete: %s", path, flaw);
}

static void warn_of_names(const cli_trace *trace)
{
    const char *warning;
    for (size_t i = 0; (warning = hl_symbols_warning(trace->symbols, i)); i++)
        cli_say("warning: no names or lines for %s", warning);
}

static void free_trace(cli_trace *trace)
{
    hl_symbols_free(trace->symbols);
    hl_reader_close(trace->reader);
    hl_processes_free(&trace->chosen);
    *trace = (cli_trace){0};
}

hl_status cli_trace_release(cli_trace *trace, hl_status status)
{
    if (status == HL_OK)
        warn_of_names(trace);
    free_trace(trace);
    return status;
}

hl_status cli_trace_close(cli_trace *trace, hl_status status)
{
    if (status == HL_OK) {
        warn_of_names(trace);
        cli_warn_of_flaw(trace->chosen.run->path, hl_reader_flaw(trace->reader));
    }
    free_trace(trace);
    return status;
}
