/* hotloop export: writes a trace's profile for another tool to read. */
#include "sim/analysis/export.h"
#include "common/output.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/trace.h"

static hl_status take_format(void *exporter_target, const char *text, hl_error *err)
{
    return hl_exporter_find(text, exporter_target, err);
}

static hl_status write_to(FILE *stream, cli_trace *trace, const hl_exporter *exporter,
                          hl_error *err)
{
    const hl_export_job job = {trace->reader, &trace->window, trace->symbols, stream};
    void *state = NULL;
    hl_status status = exporter->create(&state, &job, err);
    if (status == HL_OK)
        status = cli_trace_read(trace, exporter->add, state, err);
    if (status == HL_OK)
        status = exporter->finish(state, &job, err);
    exporter->free(state);
    return status;
}

static hl_status write_file(const char *path, cli_trace *trace, const hl_exporter *exporter,
                            hl_error *err)
{
    hl_output output;
    HL_TRY(hl_output_open(&output, path, err));
    hl_status status = write_to(output.stream, trace, exporter, err);
    if (status == HL_OK)
        return hl_output_commit(&output, err);
    hl_output_discard(&output);
    return status;
}

static hl_status run(cli_call *call, hl_error *err)
{
    const hl_exporter *exporter = NULL;
    const char *path = NULL;
    cli_window window = {0};
    const cli_option options[] = {
        {"format", "NAME", "callgrind, for callgrind_annotate and KCachegrind", take_format,
         &exporter, 0},
        {"output", "FILE", "write there instead of to standard output", cli_take_text, &path, 'o'},
        CLI_WINDOW_OPTIONS(&window),
        {0},
    };
    HL_TRY(cli_parse(call, options, err));
    if (!exporter)
        return hl_misuse(err, "say which format to write, as in --format callgrind");
    cli_trace trace;
    hl_status status = cli_trace_open(&trace, call->operands[0], &window, err);
    if (status == HL_OK)
        status = path ? write_file(path, &trace, exporter, err)
                      : write_to(stdout, &trace, exporter, err);
    return cli_trace_close(&trace, status);
}

const cli_command cli_export_command = {
    .name = "export",
    .summary = "write a trace's profile for another tool to read",
    .operands = "TRACE",
    .about = "The callgrind format holds instructions by function and source line, and the calls\n"
             "between functions, summed over all threads.",
    .example = "hotloop export lua.hlt --format callgrind -o callgrind.out.lua",
    .operand_count = 1,
    .run = run,
};
