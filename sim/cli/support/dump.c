/* Checks the options for dumps against a command's files, and prints a dump's warnings. */
#include "sim/cli/support/dump.h"

#include "sim/cli/support/terminal.h"

hl_dump_options cli_dump_options(const cli_dump *asked)
{
    return (hl_dump_options){asked->programs.items, asked->records, asked->number};
}

hl_status cli_dump_check(const cli_dump *asked, const char *const *operands, const char *output,
                         hl_error *err)
{
    if (!asked->programs.count && !asked->records && !asked->number)
        return HL_OK;
    size_t dumps = 0;
    for (hl_input_kind kind; *operands; operands++) {
        HL_TRY(hl_input_kind_or_dump(*operands, &kind, err));
        dumps += kind == HL_INPUT_DUMP;
    }
    if (!dumps)
        return hl_misuse(err, "%s is for table dumps%s",
                         asked->programs.count ? "--elf"
                         : asked->records      ? "--records"
                                               : "--dump",
                         asked->programs.count ? "; a trace's code is named with --binary" : "");
    if (asked->records && dumps > 1)
        return hl_misuse(err, "--records belongs to one dump, and there are %zu", dumps);
    for (const char *const *file = asked->programs.items; output && file && *file; file++)
        HL_TRY(cli_check_distinct(output, *file, err));
    return output && asked->records ? cli_check_distinct(output, asked->records, err) : HL_OK;
}

void cli_dump_warn(const hl_decoded_dump *opened, const char *path)
{
    for (size_t i = 0; i < opened->warnings.count; i++)
        cli_say("warning: %s%s%s", path ? path : "", path ? ": " : "", opened->warnings.items[i]);
    const char *warning;
    for (size_t i = 0; (warning = hl_symbols_warning(opened->decoding.code_symbols, i)); i++)
        cli_say("warning: no names or lines for %s", warning);
}
