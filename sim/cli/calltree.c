/* hotloop calltree: shows who calls whom, with inclusive and exclusive instructions. */
#include <math.h>
#include <stdlib.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/percent.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/cli/support/trace.h"
#include "sim/cli/support/tree.h"
#include "sim/paths/calls.h"
#include "sim/report/call_tree.h"
#include "sim/report/short_names.h"

typedef struct request {
    double min_share; /* percent */
    bool flat;
    cli_format format;
} request;

typedef struct findings {
    hl_calls *calls;
    const hl_call_tree *tree;
    uint64_t instructions;
    hl_call_rows rows;
} findings;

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

static void print_text(const request *asked, const findings *found, json_t *rows,
                       const hl_fields *fields)
{
    printf("%s.", hl_counted(found->instructions, "instruction").text);
    if (asked->min_share > 0)
        printf(" What holds less than %g%% of them is left out.", asked->min_share);
    puts("\n");
    cli_tree tree = {0};
    for (size_t i = 0; i < found->rows.count; i++)
        add_drawing(json_array_get(rows, i), found->rows.items[i], &tree);
    cli_print_rows(rows, fields, 0);
}

static void print(const cli_trace *trace, const request *asked, const findings *found)
{
    const hl_fields *fields = asked->flat ? &hl_call_cost_fields : &hl_call_node_fields;
    json_t *document = cli_trace_result(
        trace, hl_json_call_tree(found->tree, &found->rows, asked->flat, found->instructions));
    json_t *rows = json_object_get(document, asked->flat ? "functions" : "nodes");
    if (asked->format != CLI_TEXT) {
        cli_print_result(asked->format, document, rows, fields);
    } else {
        cli_trace_print_flaw(trace);
        hl_json_shorten_names(rows);
        print_text(asked, found, rows, fields);
    }
    json_decref(document);
}

static hl_status report(cli_trace *trace, const request *asked, findings *found, hl_error *err)
{
    HL_TRY(hl_calls_create(&found->calls, trace->symbols, false, err));
    HL_TRY(cli_trace_read(trace, take_batch, found->calls, err));
    HL_TRY(hl_calls_finish(found->calls, trace->reader, &trace->window, &found->tree, err));
    found->instructions = hl_calls_instructions(found->calls);
    uint64_t least = (uint64_t)ceil((double)found->instructions * asked->min_share / 100);
    HL_TRY((asked->flat ? hl_call_tree_list_totals : hl_call_tree_list_nodes)(found->tree, least,
                                                                              &found->rows, err));
    print(trace, asked, found);
    return HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.min_share = 1};
    cli_window window = {0};
    const cli_option options[] = {
        {"min-share", "PERCENT", "leave out what holds less; 1% unless given, 0 for all",
         cli_take_share, &asked.min_share, 0},
        {"flat", NULL, "a row for each function, whoever called it", cli_take_flag, &asked.flat, 0},
        CLI_WINDOW_OPTIONS(&window),
        CLI_FORMAT_OPTIONS(&asked.format),
        {0},
    };
    HL_TRY(cli_parse(call, options, err));
    cli_trace trace;
    findings found = {0};
    hl_status status = cli_trace_open(&trace, call->operands[0], &window, err);
    if (status == HL_OK)
        status = report(&trace, &asked, &found, err);
    free(found.rows.items);
    hl_calls_free(found.calls);
    return cli_trace_close(&trace, status);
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
