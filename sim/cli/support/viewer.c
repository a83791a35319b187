/* Opens the files that a command line names, and the page that will show them. */
#include "sim/cli/support/viewer.h"

#include "sim/cli/support/terminal.h"

hl_status cli_viewer_open(cli_viewer *shown, cli_call *call, const cli_option *options,
                          hl_error *err)
{
    hl_config config;
    HL_TRY(cli_parse_with_config(call, options, &shown->chosen, &config, err));
    if (!call->operands[0])
        return hl_misuse(err, "name at least one trace, event file or results database");
    HL_TRY(hl_viewer_open(&shown->viewer, call->operands, &config, err));
    HL_TRY(cli_check_source_folder(shown->source_folder, err));
    shown->viewer.source_folder = shown->source_folder;
    for (size_t i = 0; i < shown->viewer.inputs.count; i++)
        HL_TRY(hl_viewer_input_offer(&shown->viewer.inputs.items[i], shown->binaries, err));
    HL_TRY(hl_binaries_check_used(shown->binaries, err));
    return hl_document_load(&shown->document, err);
}

static void warn(const hl_viewer_input *input)
{
    const char *warning;
    for (size_t i = 0; input->symbols && (warning = hl_symbols_warning(input->symbols, i)); i++)
        cli_say("warning: no names or lines for %s", warning);
    if (hl_viewer_input_flaw(input))
        cli_say("warning: %s is incomplete: %s", input->path, hl_viewer_input_flaw(input));
}

hl_status cli_viewer_close(cli_viewer *shown, hl_status status)
{
    for (size_t i = 0; status == HL_OK && i < shown->viewer.inputs.count; i++)
        warn(&shown->viewer.inputs.items[i]);
    hl_viewer_close(&shown->viewer);
    hl_document_free(&shown->document);
    return status;
}
