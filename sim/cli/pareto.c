/* hotloop pareto: the designs that no other beats in both cost and score, as a table and a plot. */
#include <ctype.h>
#include <string.h>

#include "common/output.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/sweep.h"
#include "sim/cli/support/terminal.h"
#include "sim/study/comparison.h"
#include "sim/study/pareto_plot.h"

typedef struct request {
    hl_comparison_request axes;
    const char *plot;
    cli_format format;
} request;

typedef struct label {
    char text[128];
} label;

/* "top_weight" becomes "Top weight", and "storage_bits" "Storage (bits)". */
static label label_of(const char *column, const char *lead)
{
    static const char *const own[][2] = {{"luts", "LUTs"},
                                         {"flip_flops", "Flip-flops"},
                                         {"block_rams", "Block RAMs"},
                                         {"fmax_mhz", "Fmax (MHz)"},
                                         {"drain_rate", "Bytes per million instructions"}};
    label out;
    for (size_t i = 0; i < HL_LENGTH(own); i++)
        if (strcmp(column, own[i][0]) == 0) {
            snprintf(out.text, sizeof out.text, "%s", own[i][1]);
            return out;
        }
    size_t length = strlen(column), unit = strlen("_bits");
    bool bits = length > unit && strcmp(column + length - unit, "_bits") == 0;
    snprintf(out.text, sizeof out.text, "%s%.*s%s", lead, (int)(length - (bits ? unit : 0)), column,
             bits ? " (bits)" : "");
    for (char *gap; (gap = strchr(out.text, '_'));)
        *gap = ' ';
    out.text[0] = (char)toupper((unsigned char)out.text[0]);
    return out;
}

static json_t *series_name(const hl_comparison *comparison, size_t series, const char *by)
{
    const char *name = comparison->series.items[series];
    if (!*name)
        return json_string(comparison->series.count > 1 ? "other" : "");
    if (name[strspn(name, "0123456789.")] || strcmp(by, "variant") == 0)
        return hl_json_text(name);
    return json_sprintf("%s = %s", by, name);
}

static hl_status draw(const hl_comparison *comparison, const request *asked, const json_t *rows,
                      hl_error *err)
{
    size_t count = comparison->series.count;
    if (count > HL_MAX_SERIES)
        return hl_misuse(err, "%zu series are too many to plot; choose %d or fewer with --where",
                         count, HL_MAX_SERIES);
    hl_output output;
    HL_TRY(hl_output_open(&output, asked->plot, err));
    json_t *kept = json_array();
    const char *names[HL_MAX_SERIES];
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(kept, series_name(comparison, i, asked->axes.by));
        names[i] = json_string_value(json_array_get(kept, i));
    }
    bool mean = json_integer_value(json_object_get(json_array_get(rows, 0), "traces")) > 1;
    label cost = label_of(asked->axes.cost, ""),
          score = label_of(asked->axes.score, mean ? "mean " : "");
    if (!cli_rows_are_complete(rows))
        snprintf(strchr(cost.text, '\0'), sizeof cost.text - strlen(cost.text),
                 "; from an incomplete trace");
    hl_plot_write(&(hl_plot){comparison->points.items, comparison->points.count, names, count,
                             cost.text, score.text, comparison->cost_is_a_gain},
                  output.stream);
    json_decref(kept);
    return hl_output_commit(&output, err);
}

static json_t *table_columns(const hl_comparison *comparison, const request *asked,
                             const json_t *front)
{
    json_t *names = json_array();
    char spread[80];
    snprintf(spread, sizeof spread, "%s_sd", asked->axes.score);
    if (*comparison->series.items[comparison->series.count - 1])
        cli_rows_add_name(names, asked->axes.by);
    cli_rows_add_name(names, asked->axes.cost);
    cli_rows_add_name(names, asked->axes.score);
    for (size_t i = 0; i < json_array_size(front); i++)
        if (json_is_number(json_object_get(json_array_get(front, i), spread)))
            cli_rows_add_name(names, spread);
    cli_rows_add_name(names, "aliased");
    cli_rows_add_drain_rate(names, front);
    cli_rows_add_varied(names, front);
    return names;
}

static hl_status print(const hl_comparison *comparison, const request *asked, const json_t *rows,
                       hl_error *err)
{
    bool complete = cli_rows_are_complete(rows);
    json_t *document = hl_json_pareto(comparison, &asked->axes, complete, rows);
    const json_t *front = json_object_get(document, "front");
    json_t *names = asked->format == CLI_TEXT ? table_columns(comparison, asked, front)
                                              : cli_rows_columns(front);
    if (asked->format == CLI_TEXT)
        cli_rows_print_flaw(rows);
    hl_status status =
        asked->format == CLI_JSON ? HL_OK : cli_rows_print(front, names, asked->format, err);
    if (asked->format == CLI_JSON)
        cli_print_json(document);
    if (!complete)
        cli_say("warning: some of these results are from incomplete traces");
    json_decref(names);
    json_decref(document);
    return status;
}

static hl_status report(const hl_comparison *comparison, const request *asked, const json_t *rows,
                        hl_error *err)
{
    size_t unfinished = comparison->unfinished, unknown = comparison->unknown;
    if (unfinished)
        cli_say("warning: left out %s not done on every trace; sweep the missing points, or "
                "choose traces with --where",
                hl_counted(unfinished, "design").text);
    if (unknown)
        cli_say("warning: left out %s with no number for %s or %s%s",
                hl_counted(unknown, "design").text, asked->axes.cost, asked->axes.score,
                strcmp(asked->axes.score, "layout_gain") == 0
                    ? ", which needs a sweep with --score-layout"
                    : "");
    if (!comparison->points.count)
        return hl_fail(err, "there are no results to compare");
    if (asked->plot)
        HL_TRY(draw(comparison, asked, rows, err));
    return print(comparison, asked, rows, err);
}

static hl_status run(cli_call *call, hl_error *err)
{
    request asked = {.axes = {.cost = "storage_bits", .score = "overlap", .by = "variant"}};
    const cli_option options[] = {
        {"output", "FILE", "also draw the fronts, as SVG", cli_take_text, &asked.plot, 'o'},
        {"score", "COLUMN", "the vertical axis; overlap unless given", cli_take_text,
         &asked.axes.score, 0},
        {"cost", "COLUMN", "the horizontal axis; storage_bits unless given", cli_take_text,
         &asked.axes.cost, 0},
        {"by", "COLUMN", "a front for each of its values; variant unless given", cli_take_text,
         &asked.axes.by, 0},
        {"where", "SQL", "use only the results that meet this condition", cli_take_text,
         &asked.axes.where, 0},
        CLI_FORMAT_OPTIONS(&asked.format),
        {0},
    };
    HL_TRY(cli_parse(call, options, err));
    hl_database db;
    hl_comparison comparison = {0};
    json_t *rows = json_array();
    asked.axes.take = cli_rows_take;
    asked.axes.taker = rows;
    hl_status status = hl_database_open(&db, call->operands[0], HL_DATABASE_READ, err);
    if (status == HL_OK)
        status = hl_comparison_make(&comparison, &db, &asked.axes, err);
    hl_database_close(&db);
    if (status == HL_OK)
        status = report(&comparison, &asked, rows, err);
    hl_comparison_free(&comparison);
    json_decref(rows);
    return status;
}

const cli_command cli_pareto_command = {
    .name = "pareto",
    .summary = "list and plot the best accuracy for each amount of storage",
    .operands = "DATABASE",
    .about = "Lists the designs that no other in their series beats in both cost and score.\n"
             "Scores are means over all traces and seeds. On either axis, more is better of\n"
             "fmax_mhz and of scores such as overlap, and less of all else.",
    .example = "hotloop pareto study.db --by policy -o front.svg",
    .operand_count = 1,
    .run = run,
};
