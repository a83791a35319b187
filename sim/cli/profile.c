/* hotloop profile: lists the hottest paths, counted exactly. */
#include <stdlib.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/paths/hot_paths.h"
#include "sim/paths/trace_counts.h"

static const char *const orders[] = {
    [HL_BY_COUNT] = "count",
    [HL_BY_INSTRUCTIONS] = "instructions",
    NULL,
};

typedef struct request {
    uint64_t top;
    cli_choice order;
    hl_code_filter filter;
    cli_format format;
} request;

typedef struct findings {
    hl_profile *profile;
    hl_trace_counts counts;
    hl_ranking ranking;
} findings;

static json_t *describe(const cli_trace *trace, const request *asked, const findings *found)
{
    const hl_ranking *ranking = &found->ranking;
    json_t *rows = json_array();
    for (size_t i = 0; i < ranking->paths.count && (!asked->top || i < asked->top); i++) {
        const hl_path *path = ranking->paths.items[i];
        json_t *row = hl_json_path(found->profile, path, trace->symbols);
        json_object_set_new(row, "share",
                            asked->order.chosen == HL_BY_COUNT
                                ? hl_json_share(path->count, ranking->count)
                                : hl_json_share(path->instructions, ranking->instructions));
        json_array_append_new(rows, row);
    }
    size_t distinct;
    hl_profile_paths(found->profile, &distinct);
    uint64_t instructions = found->counts.total.insns;
    json_t *document = cli_trace_document(trace);
    json_object_set_new(document, "instructions", hl_json_count(instructions));
    json_object_set_new(document, "path_instructions", hl_json_count(ranking->instructions));
    json_object_set_new(document, "coverage", hl_json_share(ranking->instructions, instructions));
    json_object_set_new(document, "path_executions", hl_json_count(ranking->count));
    json_object_set_new(document, "waiting_instructions", hl_json_count(ranking->waiting));
    json_object_set_new(document, "distinct_paths", hl_json_count(distinct));
    json_object_set_new(document, "paths", rows);
    return document;
}

static void print_summary(const json_t *document, const findings *found)
{
    size_t distinct;
    hl_profile_paths(found->profile, &distinct);
    printf("%s ran %s, and %s %.1f%% of the %s.\n", hl_counted(distinct, "distinct path").text,
           hl_counted(found->ranking.count, "time").text, distinct == 1 ? "holds" : "hold",
           100 * json_number_value(json_object_get(document, "coverage")),
           hl_counted(found->counts.total.insns, "instruction").text);
    if (found->ranking.paths.count < distinct)
        printf("The filter passes %s of them.\n", hl_grouped(found->ranking.paths.count).text);
}

static void print_paths(json_t *rows)
{
    static const cli_column columns[] = {
        {"id", "path", CLI_ID},           {"share", NULL, CLI_SHARE},
        {"count", NULL, CLI_COUNT},       {"instructions", NULL, CLI_COUNT},
        {"shape", "outcomes", CLI_WORDS}, {"label", "function", CLI_WORDS},
        {"where", "head", CLI_WORDS},     {0},
    };
    for (size_t i = 0; i < json_array_size(rows); i++)
        cli_add_shape(json_array_get(rows, i));
    putchar('\n');
    cli_print_table(rows, columns);
    printf("\n%s\n", CLI_SHAPE_LEGEND);
}

static void print(const cli_trace *trace, const request *asked, const findings *found)
{
    static const char *const keys[] = {
        "id",       "head",     "latch",  "outcomes", "count", "instructions", "share",
        "closed",   "function", "module", "offset",   "file",  "line",         "crosses_functions",
        "complete", "waiting",  NULL,
    };
    json_t *document = describe(trace, asked, found);
    json_t *rows = json_object_get(document, "paths");
    if (asked->format != CLI_TEXT) {
        cli_print_data(asked->format, document, rows, keys);
    } else {
        cli_trace_print_flaw(trace);
        print_summary(document, found);
        cli_note_waiting(document, rows);
        if (json_array_size(rows))
            print_paths(rows);
    }
    json_decref(document);
}

static hl_status report(cli_trace *trace, const request *asked, findings *found, hl_error *err)
{
    HL_TRY(cli_profile_and_count(trace, &found->profile, &found->counts, err));
    HL_TRY(hl_rank_paths(found->profile, (hl_path_order)asked->order.chosen, &asked->filter,
                         trace->symbols, &found->ranking, err));
    print(trace, asked, found);
    return HL_OK;
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.top = 20, .order = {orders, HL_BY_COUNT}};
    cli_window window = {0};
    const cli_option options[] = {
        {"top", "N", "how many paths to list; 20 unless given, 0 for all", cli_take_count,
         &asked.top, 0},
        {"by", "WEIGHT", "rank by count (the default) or by instructions", cli_take_choice,
         &asked.order, 0},
        CLI_FILTER_OPTIONS(&asked.filter),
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
    free(found.ranking.paths.items);
    hl_trace_counts_free(&found.counts);
    hl_profile_free(found.profile);
    return cli_trace_close(&trace, status);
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
