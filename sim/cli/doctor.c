/* hotloop doctor: says what is missing from the machine, and how to get it. */
#include "sim/cli/commands.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/report/dependencies.h"

static json_t *examine(const hl_dependency *dependency, bool *found)
{
    char place[PATH_MAX];
    hl_error why;
    *found = dependency->find(dependency, place, &why) == HL_OK;
    return json_pack("{ss sb ss so ss?}", "name", dependency->name, "found", *found, "needed_for",
                     dependency->use, "detail", hl_json_text(*found ? place : why.message),
                     "remedy", *found ? NULL : dependency->remedy);
}

static void print_screen(const json_t *rows)
{
    static const cli_column columns[] = {
        {"name", NULL, CLI_WORDS},
        {"found", NULL, CLI_WORDS},
        {"needed_for", "needed for", CLI_WORDS},
        {"detail", "", CLI_WORDS},
        {0},
    };
    cli_print_table(rows, columns);
    putchar('\n');
    size_t missing = 0;
    for (size_t i = 0; hl_dependencies[i].name; i++) {
        if (json_is_false(json_object_get(json_array_get(rows, i), "found"))) {
            printf("For %s: %s\n", hl_dependencies[i].name, hl_dependencies[i].remedy);
            missing++;
        }
    }
    if (!missing)
        puts("Nothing is missing.");
}

static hl_status run(cli_call *call, hl_error *err)
{
    static const char *const keys[] = {"name", "found", "needed_for", "detail", "remedy", NULL};
    cli_format format = CLI_TEXT;
    const cli_option options[] = {CLI_FORMAT_OPTIONS(&format), {0}};
    HL_TRY(cli_parse(call, options, err));
    json_t *rows = json_array(), *document = json_pack("{so}", "needs", rows);
    for (const hl_dependency *dependency = hl_dependencies; dependency->name; dependency++) {
        bool found;
        json_array_append_new(rows, examine(dependency, &found));
        call->exit_status |= dependency->essential && !found;
    }
    if (format == CLI_JSON)
        cli_print_json(document);
    else if (format == CLI_CSV)
        cli_print_csv(rows, keys);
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
