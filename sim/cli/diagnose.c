/* hotloop diagnose: says what is wrong with a program, its threads or its detector, worst first. */
#include "sim/diagnosis/diagnose.h"

#include <inttypes.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>

#include "models/config/line.h"
#include "models/config/preset.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/config.h"
#include "sim/cli/support/dump.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "sim/diagnosis/findings.h"
#include "sim/report/short_names.h"

enum {
    SCREEN_FINDINGS = 10,
    WIDTH = 100,
    INDENT = 8
};

#define UNSET UINT64_MAX

typedef struct request {
    cli_config chosen;
    cli_dump dump;
    cli_list rules;
    hl_setup window;
    hl_binaries *binaries;
    const char *database, *process;
    uint64_t top;
    bool no_detector;
    cli_format format;
} request;

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Indented, and broken between words. */
static void print_paragraph(const char *lead, const char *text)
{
    size_t column = *text ? (size_t)printf("%*s%s", INDENT, "", lead) : 0;
    for (bool first = true; *text; first = false) {
        char word[WIDTH * 8];
        size_t length = strnlen(text, sizeof word - 1), whole = strcspn(text, " ");
        length = whole < length ? whole : length;
        snprintf(word, length + 1, "%s", text);
        if (!first && column + 1 + length > WIDTH)
            column = (size_t)printf("\n%*s", INDENT, "") - 1;
        else if (!first)
            column += (size_t)printf(" ");
        cli_put_safely(word, stdout);
        column += length;
        text += length + strspn(text + length, " ");
    }
    if (column)
        putchar('\n');
}

/* As one word for a shell. */
static void print_argument(const char *text)
{
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./";
    const char *quote = text[strspn(text, harmless)] ? "'" : "";
    printf(" %s%s", quote, *text == '-' ? "./" : "");
    while (*text) {
        char piece[PATH_MAX];
        snprintf(piece, sizeof piece, "%.*s", (int)strcspn(text, "'"), text);
        cli_put_safely(*piece ? piece : "'\\''", stdout);
        text += *piece ? strlen(piece) : 1;
    }
    fputs(quote, stdout);
}

/* The options that give the viewer the detector that a finding is about, if it is about one. */
static void print_detector(const json_t *finding, const char *preset)
{
    const char *line = text_of(json_object_get(finding, "values"), "config");
    hl_config base, config;
    hl_error unknown;
    if (!*line || hl_config_line_parse(&config, line, &unknown) != HL_OK ||
        hl_config_preset(&base, preset ? preset : "default", &unknown) != HL_OK)
        return;
    hl_config_line changes = hl_config_line_diff(&base, &config);
    if (preset)
        printf(" --preset %s", preset);
    if (*changes.text)
        printf(" --set %s", changes.text);
}

/* Of a run's first file the viewer shows the busiest process, and a link is into the first. */
static void print_process(const char *subject)
{
    hl_processes run;
    hl_error unreadable;
    if (hl_processes_choose(&run, subject, NULL, &unreadable) == HL_OK &&
        hl_processes_busiest(&run) != run.items[0])
        printf(" --process %s", hl_process_number(run.items[0]).text);
    hl_processes_free(&run);
}

/*
 * A loop is judged in all the processes of its program, and the busiest need not have run it. With
 * them all open, the viewer finds one that did. Returns false if there is only one.
 */
static bool print_whole_program(const json_t *finding, const request *asked)
{
    hl_processes run;
    hl_error is_no_trace;
    const char *input = text_of(finding, "input");
    const hl_program *program = NULL;
    if (hl_processes_choose(&run, input, asked->process, &is_no_trace) == HL_OK)
        program = hl_processes_find_program(&run, text_of(finding, "program"));
    bool has_several = program && program->processes.count > 1;
    if (has_several) {
        print_argument(input);
        fputs(" --process", stdout);
        print_argument(program->name);
    }
    hl_processes_free(&run);
    return has_several;
}

static void print_dump_options(const cli_dump *dump)
{
    for (const char *const *file = dump->programs.items; file && *file; file++) {
        fputs(" --elf", stdout);
        print_argument(*file);
    }
    if (dump->records) {
        fputs(" --records", stdout);
        print_argument(dump->records);
    }
    if (dump->number)
        printf(" --dump %" PRIu64, dump->number);
}

static void print_command(const json_t *finding, const request *asked)
{
    const char *link = text_of(finding, "link");
    bool of_database = strstr(link, "view=results") || strstr(link, "view=findings");
    printf("%*sSee: hotloop view", INDENT, "");
    if (of_database) {
        print_argument(text_of(finding, "input"));
    } else if (strstr(link, "view=dump")) {
        print_argument(text_of(finding, "subject"));
        print_dump_options(&asked->dump);
    } else if (!strstr(link, "view=loop") || !print_whole_program(finding, asked)) {
        print_argument(text_of(finding, "subject"));
        print_process(text_of(finding, "subject"));
        print_detector(finding, asked->chosen.preset);
    }
    fputs(" --link", stdout);
    print_argument(link);
    putchar('\n');
}

static void print_if_any(const char *lead, const char *text)
{
    fputs(*text ? lead : "", stdout);
    cli_put_safely(text, stdout);
}

static void print_finding(const json_t *finding, const request *asked, bool names_program)
{
    const json_t *share = json_object_get(finding, "share");
    const char *where = text_of(finding, "where"), *function = text_of(finding, "function");
    if (json_is_null(share))
        printf("%6s", "-");
    else
        printf("%5.1f%%", 100 * json_number_value(share));
    printf("  %s", text_of(finding, "severity"));
    print_if_any(": ", text_of(finding, "title"));
    print_if_any(" [", text_of(finding, "rule"));
    printf("]\n%*s", INDENT, "");
    print_if_any("", basename(text_of(finding, "subject")));
    if (names_program && *text_of(finding, "program")) {
        print_if_any(" (", text_of(finding, "program"));
        putchar(')');
    }
    print_if_any(": ", where);
    print_if_any(" in ", strcmp(function, where) == 0 ? "" : function);
    putchar('\n');
    print_paragraph("", text_of(finding, "evidence"));
    print_paragraph("Try: ", text_of(finding, "advice"));
    print_command(finding, asked);
    putchar('\n');
}

static void print_screen(const json_t *document, size_t found, const request *asked)
{
    const json_t *findings = json_object_get(document, "findings");
    const json_t *notes = json_object_get(document, "notes");
    size_t shown = json_array_size(findings);
    bool has_several = json_is_true(json_object_get(document, "several_processes"));
    for (size_t i = 0; i < shown; i++)
        print_finding(json_array_get(findings, i), asked, has_several);
    if (!found)
        puts(json_array_size(notes) ? "No rule fired on what could be judged." : "No rule fired.");
    else if (shown < found)
        printf("These are the first %zu of %zu findings; --top 0 shows all.\n", shown, found);
    else
        printf("%zu finding%s, by share of the run.\n", found, found == 1 ? "" : "s");
    if (found && has_several)
        puts("The viewer shows one process at a time, with the counts and shares of that one "
             "alone.");
    for (size_t i = 0; i < json_array_size(notes); i++) {
        print_if_any("Note on ", text_of(json_array_get(notes, i), "input"));
        print_if_any(": ", text_of(json_array_get(notes, i), "note"));
        putchar('\n');
    }
}

/* CSV has no place for the notes. */
static void print_csv(json_t *document)
{
    const json_t *notes = json_object_get(document, "notes");
    cli_print_result(CLI_CSV, document, json_object_get(document, "findings"), &hl_finding_fields);
    for (size_t i = 0; i < json_array_size(notes); i++)
        cli_say("%s: %s", text_of(json_array_get(notes, i), "input"),
                text_of(json_array_get(notes, i), "note"));
}

static void print(json_t *document, const request *asked)
{
    json_t *findings = json_object_get(document, "findings");
    size_t found = json_array_size(findings);
    uint64_t top = asked->top != UNSET         ? asked->top
                   : asked->format == CLI_TEXT ? SCREEN_FINDINGS
                                               : 0;
    while (top && json_array_size(findings) > top)
        json_array_remove(findings, json_array_size(findings) - 1);
    if (asked->format == CLI_TEXT)
        hl_json_shorten_names(findings);
    if (asked->format == CLI_JSON)
        cli_print_json(document);
    else if (asked->format == CLI_CSV)
        print_csv(document);
    else
        print_screen(document, found, asked);
}

static void show_progress(void *context, const char *input, double fraction)
{
    const cli_call *call = context;
    int number = 0;
    while (call->operands[number] != input)
        number++;
    cli_progress("reading file %d: %.0f%%", number + 1, 100 * fraction);
}

static hl_status diagnose(cli_call *call, const request *asked, hl_error *err)
{
    if (!*call->operands)
        return hl_misuse(err, "usage: hotloop diagnose [OPTIONS] FILE...");
    for (const char *const *input = call->operands; asked->database && *input; input++)
        if (cli_check_distinct(asked->database, *input, err) != HL_OK)
            return hl_misuse(err, "--db: %s is also an input, and inputs are only read", *input);
    HL_TRY(cli_dump_check(&asked->dump, call->operands, asked->database, err));
    hl_config config;
    HL_TRY(cli_config_resolve(&asked->chosen, &config, err));
    const hl_diagnosis_request how = {
        .inputs = call->operands,
        .config = asked->no_detector ? NULL : &config,
        .window = asked->window,
        .dumps = cli_dump_options(&asked->dump),
        .rules = asked->rules.items,
        .database = asked->database,
        .progress = show_progress,
        .context = call,
        .process = asked->process,
        .binaries = asked->binaries,
    };
    json_t *document;
    hl_status status = hl_diagnose(&document, &how, err);
    cli_progress_end();
    if (status == HL_OK)
        status = hl_binaries_check_used(asked->binaries, err);
    if (status == HL_OK)
        print(document, asked);
    json_decref(document);
    return status;
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.top = UNSET};
    const cli_option options[] = {
        {"top", "N", "how many findings to list; 10 on the screen unless given, 0 for all",
         cli_take_count, &asked.top, 0},
        {"rules", "PATH", "also use this rule, or this folder of rules; repeatable", cli_take_list,
         &asked.rules, 0},
        {"db", "FILE", "keep the facts in this results database", cli_take_text, &asked.database,
         0},
        {"no-detector", NULL, "judge only the program, which is quicker", cli_take_flag,
         &asked.no_detector, 0},
        CLI_CONFIG_OPTIONS(&asked.chosen),
        CLI_PROCESS_OPTION(&asked.process),
        CLI_WINDOW_BOUNDS(&asked.window),
        CLI_BINARY_OPTION(&asked.binaries),
        CLI_DUMP_OPTIONS(&asked.dump),
        CLI_FORMAT_OPTIONS(&asked.format),
        {0},
    };
    hl_status status = cli_parse(call, options, err);
    if (status == HL_OK)
        status = diagnose(call, &asked, err);
    free(asked.rules.items);
    free(asked.dump.programs.items);
    free(asked.chosen.files.items);
    free(asked.chosen.assignments.items);
    return status;
}

const cli_command cli_diagnose_command = {
    .name = "diagnose",
    .summary = "say what is wrong with a program, its threads or the detector",
    .operands = "FILE...",
    .about = "Puts rules to traces, event files, results databases and table dumps, and ranks\n"
             "what they find by its share of the run. Each finding has its evidence, its place,\n"
             "what to try, and a link into the viewer.",
    .example = "hotloop diagnose gzip.hlt server.hle --preset tiny",
    .operand_count = CLI_ANY_NUMBER,
    .run = run,
};
