/* hotloop export: writes a trace or a run of threads for another tool to read. */
#include "sim/report/export/export.h"

#include <stdlib.h>
#include <unistd.h>

#include "common/output.h"
#include "sim/cli/commands.h"
#include "sim/cli/export/training.h"
#include "sim/cli/support/config.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "sim/report/export/call_timeline.h"
#include "sim/report/export/thread_timeline.h"
#include "sim/threads/load.h"
#include "traces/events/run_files.h"

typedef struct request {
    const hl_exporter *exporter;
    const char *path; /* NULL for standard output */
    cli_window window;
    bool with_arguments;
    uint64_t interval;
    FILE *stream;
    hl_timeline *timeline; /* zeroed, for a format of timelines to fill */
    cli_training training;
} request;

static hl_status take_format(void *exporter_target, const char *text, hl_error *err)
{
    return hl_exporter_find(text, exporter_target, err);
}

static bool is_profile(const hl_exporter *exporter)
{
    return !exporter->write && !exporter->save;
}

static hl_status write_profile(cli_trace *trace, const request *asked, hl_error *err)
{
    const hl_exporter *exporter = asked->exporter;
    const hl_export_job job = {trace->reader, &trace->window,        trace->symbols,
                               asked->stream, asked->with_arguments, asked->interval};
    void *state = NULL;
    hl_status status = exporter->create(&state, &job, err);
    if (status == HL_OK)
        status = cli_trace_read(trace, exporter->add, state, err);
    if (status == HL_OK)
        status = exporter->finish(state, &job, err);
    exporter->free(state);
    return status;
}

static hl_status write_timeline(const request *asked, hl_error *err)
{
    const hl_exporter *exporter = asked->exporter;
    return exporter->save ? exporter->save(asked->timeline, asked->path, err)
                          : exporter->write(asked->timeline, asked->stream, err);
}

static hl_status add_to_log(void *log, const hl_batch *batch, hl_error *err)
{
    return hl_call_log_add(log, batch, err);
}

static hl_status add_waits(const cli_trace *trace, const hl_call_log *log, hl_timeline *timeline,
                           hl_error *err)
{
    hl_selection range = HL_WHOLE_RUN;
    hl_call_log_range(log, &range.start, &range.end);
    if (hl_reader_reaches_end(trace->reader))
        range.end = UINT64_MAX;
    return hl_timeline_add_waits(timeline, trace->path, trace->binaries,
                                 hl_reader_meta(trace->reader), trace->window.thread, range, err);
}

static hl_status write_calls(cli_trace *trace, const request *asked, hl_error *err)
{
    hl_call_log *log;
    hl_status status = hl_call_log_create(&log, trace->symbols, err);
    if (status == HL_OK)
        status = cli_trace_read(trace, add_to_log, log, err);
    if (status == HL_OK)
        status = hl_call_log_finish(log, trace->reader, &trace->window, asked->timeline, err);
    if (status == HL_OK && hl_event_source_of(trace->path) == HL_EVENTS_IN_TRACE)
        status = add_waits(trace, log, asked->timeline, err);
    hl_call_log_free(log);
    return status == HL_OK ? write_timeline(asked, err) : status;
}

static hl_status export_trace(const char *input, const request *asked, hl_error *err)
{
    cli_trace trace;
    hl_status status = cli_trace_open(&trace, input, &asked->window, err);
    if (status == HL_OK)
        status = is_profile(asked->exporter) ? write_profile(&trace, asked, err)
                                             : write_calls(&trace, asked, err);
    return cli_trace_close(&trace, status);
}

static hl_status spare_run_files(const char *output, const char *input, hl_error *err)
{
    hl_named_runs found;
    hl_status status = hl_run_files_find(&found, (const char *[]){input, NULL}, err);
    for (size_t i = 0; status == HL_OK && i < found.items->files.count; i++)
        status = cli_check_distinct(output, found.items->files.items[i].path, err);
    hl_named_runs_free(&found);
    return status;
}

static hl_status export_threads(const char *input, const request *asked, hl_error *err)
{
    const cli_window *w = &asked->window;
    if (is_profile(asked->exporter))
        return hl_misuse(err, "%s: an event file has no profile; choose perfetto or otf2", input);
    if (cli_window_has_bounds(w) || w->process)
        return hl_misuse(err, "%s: an event file is exported whole; windows are for traces", input);
    if (asked->path)
        HL_TRY(spare_run_files(asked->path, input, err));
    hl_thread_run *run;
    HL_TRY(
        hl_thread_run_load(&run, (const char *[]){input, NULL}, w->binaries, HL_KEEP_LOCKS, err));
    hl_status status = hl_binaries_check_used(w->binaries, err);
    if (status == HL_OK)
        status = hl_timeline_of_threads(asked->timeline, run, err);
    hl_thread_run_free(run);
    return status == HL_OK ? write_timeline(asked, err) : status;
}

static hl_status export(const char *input, const request *asked, hl_error *err)
{
    if (asked->exporter->train)
        return cli_export_training(&asked->training, asked->stream, err);
    return hl_event_source_of(input) == HL_EVENTS_IN_FILE ? export_threads(input, asked, err)
                                                          : export_trace(input, asked, err);
}

static hl_status export_to_file(const char *input, request *asked, hl_error *err)
{
    hl_output output;
    HL_TRY(hl_output_open(&output, asked->path, err));
    asked->stream = output.stream;
    hl_status status = export(input, asked, err);
    if (status == HL_OK)
        return hl_output_commit(&output, err);
    hl_output_discard(&output);
    return status;
}

static hl_status check_request(const request *asked, hl_error *err)
{
    const hl_exporter *exporter = asked->exporter;
    const cli_training *training = &asked->training;
    const cli_dump *dump = training->dump;
    if (!exporter)
        return hl_misuse(err, "say which format to write, as in --format callgrind");
    if (!*training->inputs)
        return hl_misuse(err, "name the file to export");
    if (!exporter->train && training->inputs[1])
        return hl_misuse(err, "this format takes one file; only bolt, llvm and gcc add several up");
    if (!exporter->train && (training->module || training->detector || dump->programs.count ||
                             dump->records || dump->number))
        return hl_misuse(err, "modules, detectors and dumps go only with bolt, llvm and gcc");
    if (asked->with_arguments && exporter != &hl_callgrind_exporter)
        return hl_misuse(err, "--arguments: this format holds only the program's name, at most");
    if (asked->interval && exporter != &hl_simpoint_exporter)
        return hl_misuse(err, "--interval goes only with --format simpoint");
    if (!asked->path && exporter->save)
        return hl_misuse(err, "this format is several files; name a folder for them with -o");
    if (!asked->path && (exporter->write || exporter->is_binary) && isatty(STDOUT_FILENO))
        return hl_misuse(err, "this format is binary; name a file with -o");
    return HL_OK;
}

static hl_status spare_options(const char *output, const cli_config *chosen,
                               const hl_binaries *binaries, hl_error *err)
{
    for (size_t i = 0; i < chosen->files.count; i++)
        HL_TRY(cli_check_distinct(output, chosen->files.items[i], err));
    for (size_t i = 0; i < binaries->count; i++)
        HL_TRY(cli_check_distinct(output, binaries->items[i].path, err));
    return HL_OK;
}

static hl_status carry_out(request *asked, hl_error *err)
{
    HL_TRY(check_request(asked, err));
    const char *input = *asked->training.inputs;
    const hl_timeline *timeline = asked->timeline;
    HL_TRY(asked->path && !asked->exporter->save ? export_to_file(input, asked, err)
                                                 : export(input, asked, err));
    for (size_t i = 0; i < timeline->notes.count; i++)
        cli_say("%s", timeline->strings.items[timeline->notes.items[i]].text);
    return HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    hl_timeline timeline = {0};
    request asked = {.stream = stdout, .timeline = &timeline};
    const char *module = NULL;
    cli_config chosen = {0};
    cli_dump dump = {0};
    const cli_option options[] = {
        {"format", "NAME", "bolt, llvm, gcc, callgrind, perfetto, otf2 or simpoint", take_format,
         &asked.exporter, 0},
        {"output", "FILE", "write there instead of to standard output", cli_take_text, &asked.path,
         'o'},
        {"arguments", NULL, "with callgrind, include the program's arguments", cli_take_flag,
         &asked.with_arguments, 0},
        {"interval", "N", "with simpoint, the instructions in each vector, such as 10M",
         cli_take_positive, &asked.interval, 0},
        {"module", "NAME", "with bolt, llvm or gcc, this library instead of the program",
         cli_take_text, &module, 0},
        CLI_CONFIG_OPTIONS(&chosen),
        CLI_DUMP_OPTIONS(&dump),
        CLI_WINDOW_OPTIONS(&asked.window),
        {0},
    };
    hl_config config;
    hl_status status = cli_parse(call, options, err);
    bool has_detector = chosen.preset || chosen.files.count || chosen.assignments.count;
    if (status == HL_OK && has_detector)
        status = cli_config_resolve(&chosen, &config, err);
    if (status == HL_OK && asked.path)
        status = spare_options(asked.path, &chosen, &call->binaries, err);
    asked.training = (cli_training){
        asked.exporter, call->operands, asked.path, module, has_detector ? &config : NULL,
        &asked.window,  &dump};
    if (status == HL_OK)
        status = carry_out(&asked, err);
    hl_timeline_free(&timeline);
    free(chosen.files.items);
    free(chosen.assignments.items);
    free(dump.programs.items);
    return status;
}

const cli_command cli_export_command = {
    .name = "export",
    .summary = "write a profile for an optimiser, or a run for another tool to read",
    .operands = "FILE...",
    .about =
        "bolt, llvm and gcc are profiles for llvm-bolt -data, clang -fprofile-sample-use and\n"
        "gcc -fauto-profile. They add up traces and table dumps. A trace gives its exact counts,\n"
        "or with --preset, --config or --set only what that detector finds in it.\n"
        "callgrind, for KCachegrind, holds a trace's instructions by function and line.\n"
        "perfetto, and otf2 for Vampir, hold a timeline: a trace's longest calls, or an event\n"
        "file's waits, locks and messages. simpoint holds a trace's basic-block vectors.",
    .example = "hotloop export lua.hlt --format perfetto -o lua.pftrace",
    .operand_count = CLI_ANY_NUMBER,
    .run = run,
};
