/* hotloop calltree: shows who calls whom, with inclusive and exclusive instructions. */
#include "sim/cli/commands.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/percent.h"
#include "sim/cli/support/run.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/tree.h"
#include "sim/paths/call_listing.h"
#include "sim/paths/calls.h"
#include "sim/report/call_tree.h"
#include "sim/report/short_names.h"

typedef struct request {
    double min_share; /* percent */
    bool flat;
    hl_code_filter filter;
    cli_format format;
} request;

typedef struct job {
    const request *asked;
    uint64_t instructions; /* of all the processes, if there are several; or else 0 */
} job;

static hl_status take_batch(void *calls, const hl_batch *batch, hl_error *err)
{
    return hl_calls_add(calls, batch, err);
}

static void add_drawing(json_t *row, hl_call_row listed, cli_tree *tree)
{
    const char *lines = cli_tree_lines(tree, listed.depth, listed.is_last);
    json_object_set_new(
        row, "drawing",
        json_sprintf("%s%s%s", lines, cli_text_at(row, "label"),
                     json_is_true(json_object_get(row, "recursive")) ? " (recursive)" : ""));
}

static const char *key_of_rows(const request *asked)
{
    return asked->flat ? "functions" : "nodes";
}

static hl_status describe(const job *j, const hl_call_tree *tree, uint64_t instructions,
                          json_t **result, hl_error *err)
{
    const request *asked = j->asked;
    hl_call_query query = {asked->filter, asked->flat, asked->min_share,
                           j->instructions ? j->instructions : instructions};
    hl_call_listing listed;
    hl_status status = hl_call_listing_make(&listed, tree, &query, err);
    if (status == HL_OK) {
        *result = hl_json_call_tree(listed.tree, &listed.rows, asked->flat, instructions);
        json_t *rows = json_object_get(*result, key_of_rows(asked));
        if (asked->format == CLI_TEXT)
            hl_json_shorten_names(rows);
        cli_tree drawn = {0};
        for (size_t i = 0; asked->format == CLI_TEXT && i < listed.rows.count; i++)
            add_drawing(json_array_get(rows, i), listed.rows.items[i], &drawn);
    }
    hl_call_listing_free(&listed);
    return status;
}

static hl_status follow_calls(cli_trace *trace, void *context, json_t **result, hl_error *err)
{
    hl_calls *calls;
    const hl_call_tree *tree;
    hl_status status = hl_calls_create(&calls, trace->symbols, false, err);
    if (status == HL_OK)
        status = cli_trace_read(trace, take_batch, calls, err);
    if (status == HL_OK)
        status = hl_calls_finish(calls, trace->reader, &trace->window, &tree, err);
    if (status == HL_OK)
        status = describe(context, tree, hl_calls_instructions(calls), result, err);
    hl_calls_free(calls);
    return status;
}

static void print_text(const cli_run *whole, const request *asked, const json_t *document,
                       const hl_fields *fields)
{
    cli_run_print_heading(whole);
    printf("%s.", hl_counted(hl_json_count_at(document, "instructions"), "instruction").text);
    if (asked->min_share > 0)
        printf(" What holds less than %g%% of %s is left out.", asked->min_share,
               hl_code_filter_is_set(&asked->filter) ? "what the filter passes" : "them");
    puts("\n");
    cli_print_rows(json_object_get(document, key_of_rows(asked)), fields, cli_run_screen(whole));
}

static hl_status report(cli_run *whole, const request *asked, json_t *results, hl_error *err)
{
    job j = {asked, whole->chosen.count > 1 ? hl_processes_work(&whole->chosen) : 0};
    HL_TRY(cli_run_analyse(whole, follow_calls, &j, key_of_rows(asked), results, err));
    const hl_fields *fields = asked->flat ? &hl_call_cost_fields : &hl_call_node_fields;
    json_t *document = cli_run_result(whole, hl_json_join_call_trees(results, asked->flat));
    if (asked->format != CLI_TEXT)
        cli_print_result(asked->format, document, json_object_get(document, key_of_rows(asked)),
                         fields);
    else
        print_text(whole, asked, document, fields);
    cli_warn_of_empty_filter(&asked->filter, "code");
    json_decref(document);
    return HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.min_share = 1, .filter.record = &(hl_filter_record){0}};
    cli_window window = {0};
    const cli_option options[] = {
        {"min-share", "PERCENT", "leave out what holds less; 1% unless given, 0 for all",
         cli_take_share, &asked.min_share, 0},
        {"flat", NULL, "a row for each function, whoever called it", cli_take_flag, &asked.flat, 0},
        CLI_NAME_OPTIONS(&asked.filter, "only this function and its callees; * and ? match"),
        CLI_LOOP_OPTION(&asked.filter, "only the function that holds this loop, and its callees"),
        CLI_WINDOW_OPTIONS(&window),
        CLI_FORMAT_OPTIONS(&asked.format),
        {0},
    };
    HL_TRY(cli_parse(call, options, err));
    cli_run whole;
    json_t *results = json_array();
    hl_status status = cli_run_open(&whole, call->operands[0], &window, err);
    if (status == HL_OK)
        status = report(&whole, &asked, results, err);
    json_decref(results);
    return cli_run_close(&whole, status);
}

const cli_command cli_calltree_command = {
    .name = "calltree",
    .summary = "show who calls whom, with inclusive and exclusive instructions",
    .operands = "TRACE",
    .about =
        "Each thread has a tree. Inclusive counts hold everything that a function called, and\n"
        "each instruction once, however deep the recursion.",
    .example = "hotloop calltree lua.hlt --min-share 5%",
    .operand_count = 1,
    .run = run,
};
