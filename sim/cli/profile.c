/* hotloop profile: lists the hottest paths, counted exactly. */
#include <stdlib.h>

#include "sim/cli/commands.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"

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

static void print_text(const json_t *document, json_t *rows, const findings *found)
{
    size_t distinct = (size_t)cli_number_at(document, "distinct_paths");
    printf("%s ran %s, and %s %.1f%% of the %s.\n", hl_counted(distinct, "distinct path").text,
           hl_counted(found->ranking.count, "time").text, distinct == 1 ? "holds" : "hold",
           100 * cli_number_at(document, "coverage"),
           hl_counted(found->counts.total.insns, "instruction").text);
    if (found->ranking.paths.count < distinct)
        printf("The filter passes %s of them.\n", hl_grouped(found->ranking.paths.count).text);
    cli_note_waiting(document, rows);
    if (!json_array_size(rows))
        return;
    for (size_t i = 0; i < json_array_size(rows); i++)
        cli_add_shape(json_array_get(rows, i));
    putchar('\n');
    cli_print_rows(rows, &hl_hot_path_fields, 0);
    printf("\n%s\n", CLI_SHAPE_LEGEND);
}

static hl_status report(cli_trace *trace, const request *asked, findings *found, hl_error *err)
{
    hl_path_order order = asked->order.chosen;
    HL_TRY(cli_profile_and_count(trace, &found->profile, &found->counts, err));
    HL_TRY(
        hl_rank_paths(found->profile, order, &asked->filter, trace->symbols, &found->ranking, err));
    json_t *document =
        cli_trace_result(trace, hl_json_profile(found->profile, &found->ranking, order, asked->top,
                                                found->counts.total.insns, trace->symbols));
    json_t *rows = json_object_get(document, "paths");
    if (asked->format != CLI_TEXT) {
        cli_print_result(asked->format, document, rows, &hl_hot_path_fields);
    } else {
        cli_trace_print_flaw(trace);
        print_text(document, rows, found);
    }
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
