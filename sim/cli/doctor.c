/* hotloop doctor: says what is missing from the machine, and how to get it. */
#include "sim/cli/commands.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/report/dependencies.h"

static void print_screen(const json_t *rows)
{
    cli_print_rows(rows, &hl_dependency_fields, 0);
    putchar('\n');
    size_t missing = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (json_is_false(json_object_get(row, "found"))) {
            printf("For %s: %s\n", cli_text_at(row, "name"), cli_text_at(row, "remedy"));
            missing++;
        }
    }
    if (!missing)
        puts("Nothing is missing.");
}

static hl_status run(cli_call *call, hl_error *err)
{
    cli_format format = CLI_TEXT;
    const cli_option options[] = {CLI_FORMAT_OPTIONS(&format), {0}};
    HL_TRY(cli_parse(call, options, err));
    bool can_record;
    json_t *document = hl_json_dependencies(&can_record),
           *rows = json_object_get(document, "needs");
    call->exit_status = !can_record;
    if (format != CLI_TEXT)
        cli_print_result(format, document, rows, &hl_dependency_fields);
    else
        print_screen(rows);
    json_decref(document);
    return HL_OK;
}

const cli_command cli_doctor_command = {
    .name = "doctor",
    .summary = "say what is missing from this machine, and how to get it",
    .operands = "",
    .about =
        "Looks for each program and file that some command needs. Exits 1 if nothing could be\n"
        "recorded; all else is needed only by the commands shown.",
    .example = "hotloop doctor",
    .operand_count = 0,
    .run = run,
};
