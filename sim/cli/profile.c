/* hotloop profile: lists the hottest paths, counted exactly. */
#include <stdlib.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/run.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/paths/loop_profile.h"

typedef struct request {
    uint64_t top;
    cli_choice order;
    hl_path_rule rule;
    hl_code_filter filter;
    cli_format format;
} request;

typedef struct job {
    const request *asked;
    size_t passed; /* paths that the filter lets through, in all programs */
} job;

static void print_text(const cli_run *whole, const json_t *document, json_t *rows, size_t passed)
{
    size_t distinct = hl_json_count_at(document, "distinct_paths");
    cli_run_print_heading(whole);
    printf("%s ran %s, and %s %.1f%% of the %s.\n", hl_counted(distinct, "distinct path").text,
           hl_counted(hl_json_count_at(document, "path_executions"), "time").text,
           distinct == 1 ? "holds" : "hold", 100 * cli_number_at(document, "coverage"),
           hl_counted(hl_json_count_at(document, "instructions"), "instruction").text);
    if (passed < distinct)
        printf("The filter passes %s of them.\n", hl_grouped(passed).text);
    cli_note_waiting(document, rows);
    if (!json_array_size(rows))
        return;
    for (size_t i = 0; i < json_array_size(rows); i++)
        cli_add_shape(json_array_get(rows, i));
    putchar('\n');
    cli_print_rows(rows, &hl_hot_path_fields, cli_run_screen(whole));
    printf("\n%s\n", CLI_SHAPE_LEGEND);
}

static hl_status profile_program(cli_trace *trace, void *context, json_t **result, hl_error *err)
{
    job *j = context;
    hl_path_order order = j->asked->order.chosen;
    hl_profile *profile = NULL;
    hl_trace_counts counts = {0};
    hl_ranking ranking = {0};
    hl_loop_profile nesting = {0};
    hl_code_filter filter = j->asked->filter;
    hl_status status = cli_profile_and_count(trace, j->asked->rule, &profile, &counts, err);
    if (status == HL_OK && filter.loop)
        status =
            hl_loop_profile_of_file(&nesting, trace->path, trace->symbols, HL_LOOP_NESTING, err);
    filter.loops = nesting.loops;
    if (status == HL_OK)
        status = hl_rank_paths(profile, order, &filter, trace->symbols, &ranking, err);
    if (status == HL_OK)
        *result = hl_json_profile(profile, &ranking, order, j->asked->top, counts.total.insns,
                                  trace->symbols);
    j->passed += ranking.paths.count;
    free(ranking.paths.items);
    hl_loop_profile_free(&nesting);
    hl_trace_counts_free(&counts);
    hl_profile_free(profile);
    return status;
}

static hl_status report(cli_run *whole, const request *asked, json_t *results, hl_error *err)
{
    job j = {.asked = asked};
    HL_TRY(cli_run_analyse(whole, profile_program, &j, "paths", results, err));
    json_t *document =
        cli_run_result(whole, hl_json_join_profiles(results, asked->order.chosen, asked->top));
    json_t *rows = json_object_get(document, "paths");
    if (asked->format != CLI_TEXT)
        cli_print_result(asked->format, document, rows, &hl_hot_path_fields);
    else
        print_text(whole, document, rows, j.passed);
    cli_warn_of_empty_filter(&asked->filter, "path");
    json_decref(document);
    return HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.top = 20,
                     .order = {hl_path_order_names, HL_BY_COUNT},
                     .filter.record = &(hl_filter_record){0}};
    cli_window window = {0};
    const cli_option options[] = {
        {"top", "N", "how many paths to list; 20 unless given, 0 for all", cli_take_count,
         &asked.top, 0},
        {"by", "WEIGHT", "rank by count (the default) or by instructions", cli_take_choice,
         &asked.order, 0},
        CLI_PATH_RULE_OPTIONS(&asked.rule),
        CLI_FILTER_OPTIONS(&asked.filter),
        CLI_LOOP_OPTION(&asked.filter, "only in the loop whose head is at this address"),
        CLI_WINDOW_OPTIONS(&window),
        CLI_FORMAT_OPTIONS(&asked.format),
        {0},
    };
    HL_TRY(cli_parse(call, options, err));
    cli_run whole;
    json_t *results = json_array();
    hl_status status = cli_run_open(&whole, call->operands[0], &window, err);
    if (status == HL_OK && asked.filter.loop && whole.chosen.count > 1)
        status = hl_misuse(err, "--loop is an address in one process; choose it with --process");
    if (status == HL_OK)
        status = report(&whole, &asked, results, err);
    json_decref(results);
    return cli_run_close(&whole, status);
}

const cli_command cli_profile_command = {
    .name = "profile",
    .summary = "list the hottest paths, counted exactly",
    .operands = "TRACE",
    .about = "A path runs from the target of a back edge through the next back edge, within one\n"
             "call frame. Shares are of all paths, whatever the filter.",
    .example = "hotloop profile gzip.hlt --by instructions --top 10",
    .operand_count = 1,
    .run = run,
};
