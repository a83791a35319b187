/* Turns the window options into a reader, and reports what the reader and the symbols noticed. */
#include "sim/cli/support/trace.h"

#include "sim/cli/support/terminal.h"
#include "sim/report/trace.h"
#include "traces/symbols/start_at.h"

static hl_status resolve_window(cli_trace *trace, const cli_window *asked, hl_error *err)
{
    bool by_branch = asked->skip_branches || asked->count_branches;
    if (by_branch && (asked->skip || asked->count))
        return hl_misuse(err, "give the window in instructions or in branches, not in both");
    if (asked->thread > HL_MAX_THREAD)
        return hl_misuse(err, "--thread: threads are numbered from 1 to %d", HL_MAX_THREAD);
    trace->window = (hl_window){
        .skip = by_branch ? asked->skip_branches : asked->skip,
        .count = by_branch ? asked->count_branches : asked->count,
        .by_branch = by_branch,
        .thread = (uint32_t)asked->thread,
    };
    if (!asked->start_at)
        return HL_OK;
    return hl_find_first_entry(trace->path, asked->binaries, asked->start_at,
                               &(hl_window){.thread = trace->window.thread}, &trace->window.origin,
                               err);
}

hl_status cli_trace_open_one_of_many(cli_trace *trace, const char *path, const cli_window *window,
                                     hl_error *err)
{
    *trace = (cli_trace){.path = path, .binaries = window->binaries};
    HL_TRY(resolve_window(trace, window, err));
    HL_TRY(hl_reader_open(&trace->reader, path, &trace->window, err));
    HL_TRY(hl_symbols_create(&trace->symbols, &hl_reader_meta(trace->reader)->modules, err));
    hl_symbols_offer(trace->symbols, trace->binaries);
    return HL_OK;
}

hl_status cli_trace_open(cli_trace *trace, const char *path, const cli_window *window,
                         hl_error *err)
{
    HL_TRY(cli_trace_open_one_of_many(trace, path, window, err));
    return hl_binaries_check_used(trace->binaries, err);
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
    return document;
}

void cli_trace_print_flaw(const cli_trace *trace)
{
    const char *flaw = hl_reader_flaw(trace->reader);
    if (flaw)
        printf("From an incomplete trace: %s.\n", flaw);
}

hl_status cli_trace_close(cli_trace *trace, hl_status status)
{
    const char *warning;
    for (size_t i = 0; status == HL_OK && (warning = hl_symbols_warning(trace->symbols, i)); i++)
        cli_say("warning: no names or lines for %s", warning);
    if (status == HL_OK && hl_reader_flaw(trace->reader))
        cli_say("warning: %s is incomplete: %s", trace->path, hl_reader_flaw(trace->reader));
    hl_symbols_free(trace->symbols);
    hl_reader_close(trace->reader);
    *trace = (cli_trace){0};
    return status;
}
