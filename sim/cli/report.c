/* hotloop report: the viewer as one file that can be sent to someone. */
#include "sim/viewer/report.h"
#include "common/output.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/viewer.h"
#include "sim/viewer/run_inputs.h"

static void show_progress(const char *endpoint, size_t input)
{
    cli_progress("file %zu: %s", input + 1, endpoint);
}

static void warn(const char *endpoint, const char *why)
{
    cli_progress_end();
    cli_say("warning: the report lacks its %s: %s", endpoint, why);
}

static hl_status write_report(cli_viewer *shown, const char *path, uint64_t limit, hl_error *err)
{
    if (!path)
        return hl_misuse(err, "name the report with -o FILE.html");
    if (limit > HL_REPORT_LIMIT)
        return hl_misuse(err, "--max-size: a report is at most 10M; 'hotloop view' has no limit");
    HL_TRY(hl_viewer_keep_heaviest(&shown->viewer, limit, err));
    hl_output output;
    HL_TRY(hl_output_open(&output, path, err));
    hl_report_options request = {limit, show_progress, warn};
    bool bounded;
    hl_status status =
        hl_report_write(&shown->viewer, &shown->document, &request, output.stream, &bounded, err);
    cli_progress_end();
    if (status == HL_OK)
        status = hl_output_commit(&output, err);
    if (status == HL_OK)
        cli_say("wrote %s%s", path, bounded ? "; the page says where its detail is bounded" : "");
    hl_output_discard(&output);
    return status;
}

static hl_status run(cli_call *call, hl_error *err)
{
    cli_viewer shown = {0};
    uint64_t limit = HL_REPORT_LIMIT;
    bool with_arguments = false;
    const cli_option options[] = {
        {"output", "FILE", "the HTML file to write", cli_take_text, &shown.output, 'o'},
        {"max-size", "BYTES", "keep it under this size, such as 2M; 10M unless given",
         cli_take_positive, &limit, 0},
        {"arguments", NULL, "include the recorded programs' arguments", cli_take_flag,
         &with_arguments, 0},
        CLI_VIEWER_OPTIONS(&shown),
        {0},
    };
    hl_status status = cli_viewer_open(&shown, call, options, err);
    shown.viewer.hides_arguments = !with_arguments;
    if (status == HL_OK)
        status = write_report(&shown, shown.output, limit, err);
    return cli_viewer_close(&shown, status);
}

const cli_command cli_report_command = {
    .name = "report",
    .summary = "write what 'view' shows as one HTML file",
    .operands = "FILE... -o FILE.html",
    .about = "Writes one page that works offline and without hotloop. It bounds detail to stay\n"
             "under 10 MB, and says where. It holds names and source lines of your program.",
    .example = "hotloop report gzip.hlt study.db -o gzip.html",
    .operand_count = CLI_ANY_NUMBER,
    .run = run,
};
