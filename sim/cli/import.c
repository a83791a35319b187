/* hotloop import: converts another format into a trace file. */
#include "traces/import/import.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/terminal.h"

static void show_progress(void *context, double fraction)
{
    (void)context;
    cli_progress("importing: %.0f%%", 100 * fraction);
}

static hl_status run(cli_call *call, hl_error *err)
{
    hl_import_request request = {.on_progress = show_progress};
    const cli_option options[] = {
        {"output", "TRACE", "the file to write", cli_take_text, &request.output, 'o'},
        {"format", "NAME", "text; detected if not given", cli_take_text, &request.format, 0},
        {0},
    };
    HL_TRY(cli_parse(call, options, err));
    if (!request.output)
        return hl_misuse(err, "name the trace to write: hotloop import FILE -o TRACE");
    request.input = call->operands[0];

    hl_import_result result;
    HL_TRY(hl_import(&request, &result, err));
    cli_say("wrote %s: %s branches, from %s", request.output,
            cli_grouped(result.length.branches).text, result.format);
    return HL_OK;
}

const cli_command cli_import_command = {
    .name = "import",
    .summary = "convert a trace from another format",
    .operands = "FILE -o TRACE",
    .about = "Reads FILE, or standard input if it is '-', plain or compressed.",
    .example = "hotloop import branches.txt -o branches.hlt",
    .operand_count = 1,
    .run = run,
};
