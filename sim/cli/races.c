/* hotloop races: runs Helgrind or DRD, or reads what they wrote, and lists the data races. */
#include <stdlib.h>

#include "sim/cli/commands.h"
#include "sim/cli/races/screen.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/report/race_tables.h"
#include "sim/report/races.h"
#include "sim/threads/races/check.h"
#include "sim/threads/races/document.h"
#include "sim/threads/races/groups.h"

static const char *const tools[] = {"helgrind", "drd", NULL};

typedef struct request {
    cli_choice tool;
    cli_list files, suppressions, valgrind_options;
    const char *save, *database;
    bool all, print_suppressions, check;
    cli_format format;
} request;

static hl_status read_files(hl_races *races, const cli_list *files, hl_error *err)
{
    for (const char *const *path = files->items; *path; path++) {
        FILE *stream = fopen(*path, "re");
        if (!stream)
            return hl_fail_errno(err, "%s: cannot open", *path);
        hl_status status = hl_races_read(races, stream, *path, err);
        fclose(stream);
        HL_TRY(status);
    }
    return HL_OK;
}

static hl_status run_program(hl_races *races, const request *asked, const char *const *command,
                             hl_error *err)
{
    const hl_race_check check = {
        .tool = tools[asked->tool.chosen],
        .command = command,
        .suppressions = asked->suppressions.items,
        .valgrind_options = asked->valgrind_options.items,
        .save = asked->save,
        .output_to_stderr = asked->format != CLI_TEXT || asked->print_suppressions,
        .notify = cli_notify,
    };
    HL_TRY(hl_races_check(races, &check, err));
    if (races->exit_status)
        cli_say("warning: the program exited with status %d", races->exit_status);
    return HL_OK;
}

static void print_csv(const json_t *document)
{
    json_t *rows = json_object_get(document, "races");
    for (size_t i = 0; i < 2 * json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i / 2), *value;
        const char *key;
        json_object_foreach(json_array_get(json_object_get(row, "accesses"), i % 2), key, value)
        {
            char numbered[32];
            snprintf(numbered, sizeof numbered, "%s_%zu", key, i % 2 + 1);
            json_object_set(row, numbered, value);
        }
    }
    cli_print_result(CLI_CSV, document, rows, &hl_race_fields);
}

static void print_suppressions(const hl_races *races)
{
    for (size_t i = 0; i < races->races.count; i++) {
        const hl_race *race = &races->races.items[i];
        const char *doubt = hl_race_doubt_reason(race->doubt);
        printf("# race %zu%s%s\n%s", i + 1, doubt ? ", doubtful: " : "", doubt ? doubt : "",
               race->suppression ? race->suppression : "# It has no frame that can be named.\n");
    }
}

static void print(const hl_races *races, const request *asked)
{
    json_t *document = hl_json_races(races);
    if (asked->format == CLI_JSON)
        cli_print_json(document);
    else if (asked->format == CLI_CSV)
        print_csv(document);
    else if (asked->print_suppressions)
        print_suppressions(races);
    else
        cli_races_print(races, document, asked->all);
    json_decref(document);
    if (races->flaw && (asked->format != CLI_TEXT || asked->print_suppressions))
        cli_say("warning: incomplete: %s", races->flaw);
}

static hl_status check_request(const request *asked, const char *const *command, hl_error *err)
{
    if (!asked->files.items == !*command)
        return hl_misuse(err, "usage: hotloop races [OPTIONS] -- PROGRAM, or --from FILE.xml");
    if (asked->files.items && (asked->suppressions.items || asked->valgrind_options.items ||
                               asked->save || asked->tool.chosen))
        return hl_misuse(err, "--from runs nothing, so it takes no --tool, --suppressions, --save "
                              "or --valgrind-option");
    if (asked->print_suppressions && asked->format != CLI_TEXT)
        return hl_misuse(err, "choose one of --print-suppressions, --json and --csv");
    for (; asked->save && *command; command++)
        HL_TRY(cli_check_distinct(asked->save, *command, err));
    return asked->save && asked->database ? cli_check_distinct(asked->save, asked->database, err)
                                          : HL_OK;
}

static hl_status find(cli_call *call, const request *asked, hl_races *races, hl_database *db,
                      hl_error *err)
{
    HL_TRY(check_request(asked, call->operands, err));
    if (asked->database) /* first, so that a long run is not in vain */
        HL_TRY(hl_database_open(db, asked->database, HL_DATABASE_WRITE, err));
    HL_TRY(asked->files.items ? read_files(races, &asked->files, err)
                              : run_program(races, asked, call->operands, err));
    HL_TRY(hl_races_finish(races, err));
    print(races, asked);
    bool any_sure = races->races.count && !races->races.items[0].doubt;
    call->exit_status = races->flaw || (asked->check && (any_sure || races->exit_status));
    return asked->database ? hl_races_store(races, db, err) : HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.tool.names = tools};
    const cli_option options[] = {
        {"tool", "NAME", "helgrind (the default) or drd", cli_take_choice, &asked.tool, 0},
        {"from", "FILE", "read saved XML, and run nothing; may be repeated", cli_take_list,
         &asked.files, 0},
        {"save", "FILE", "keep the tool's XML", cli_take_text, &asked.save, 0},
        {"suppressions", "FILE", "leave out what this Valgrind file names; may be repeated",
         cli_take_list, &asked.suppressions, 0},
        {"print-suppressions", NULL, "print such a file for the races found", cli_take_flag,
         &asked.print_suppressions, 0},
        {"all", NULL, "show the stacks of doubtful races too", cli_take_flag, &asked.all, 0},
        {"check", NULL, "exit 1 on a sure race too, or if the program failed", cli_take_flag,
         &asked.check, 0},
        {"db", "FILE", "keep the races in a results database", cli_take_text, &asked.database, 0},
        {"valgrind-option", "X", "pass X to Valgrind", cli_take_list, &asked.valgrind_options, 0},
        CLI_FORMAT_OPTIONS(&asked.format),
        {0},
    };
    hl_races races = {0};
    hl_database db = {0};
    hl_status status = cli_parse(call, options, err);
    if (status == HL_OK)
        status = find(call, &asked, &races, &db, err);
    hl_database_close(&db);
    hl_races_free(&races);
    free(asked.files.items);
    free(asked.suppressions.items);
    free(asked.valgrind_options.items);
    return status;
}

const cli_command cli_races_command = {
    .name = "races",
    .summary = "find data races with Helgrind or DRD",
    .operands = "-- PROGRAM [ARGS...]",
    .about = "Runs the program, and those that it starts, under one of Valgrind's race detectors.\n"
             "Races are grouped by variable and pair of lines. Those that atomic operations\n"
             "may have ordered are marked doubtful. Compile with -g.",
    .example = "hotloop races -- ./server --threads 4",
    .operand_count = CLI_ANY_NUMBER,
    .run = run,
};
