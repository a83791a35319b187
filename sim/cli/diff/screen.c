/* The screen: the totals, and the paths, functions and loops that changed most. */
#include "sim/cli/diff/screen.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/cli/support/paths.h"
#include "sim/cli/support/terminal.h"
#include "sim/report/measure_diff.h"

const char *const cli_diff_table_names[] = {"paths", "measures", "functions", "loops", NULL};

/* "+12.5%" with that many decimals; from ten times as much, a factor: "x12.5", "x1,250". */
static hl_digits growth_text(double growth, int decimals)
{
    hl_digits out;
    double factor = 1 + growth, least = decimals ? 0.1 : 1;
    if (factor >= 99.95)
        snprintf(out.text, sizeof out.text, "x%.26s", hl_grouped((uint64_t)(factor + 0.5)).text);
    else if (factor >= 10)
        snprintf(out.text, sizeof out.text, "x%.1f", factor);
    else if (growth != 0 && fabs(100 * growth) <= least / 2)
        snprintf(out.text, sizeof out.text, "<%g%%", least);
    else
        snprintf(out.text, sizeof out.text, "%+.*f%%", decimals, 100 * growth);
    return out;
}

/* For people, differences have a sign. */
static void add_signs(json_t *row)
{
    if (json_is_null(json_object_get(row, "difference")))
        return;
    json_int_t difference = json_integer_value(json_object_get(row, "difference"));
    json_object_set_new(row, "difference",
                        json_sprintf("%c%s", difference < 0 ? '-' : '+',
                                     hl_grouped((uint64_t)llabs(difference)).text));
    const json_t *growth = json_object_get(row, "growth");
    json_object_set_new(row, "growth",
                        json_is_null(growth)
                            ? json_string("new")
                            : json_string(growth_text(json_number_value(growth), 1).text));
}

static void print_summary(json_t *total, const hl_diff_request *asked,
                          const hl_diff_summary *summary, const char *name)
{
    const uint64_t *changes = summary->changes;
    add_signs(total);
    printf("%s went from %s to %s (%s).\nPaths:", name, hl_grouped(asked->totals[HL_BEFORE]).text,
           hl_grouped(asked->totals[HL_AFTER]).text, cli_text_at(total, "growth"));
    for (size_t i = 0; i < HL_PATH_SAME; i++)
        printf(" %s %s,", hl_grouped(changes[i]).text, hl_path_change_names[i]);
    printf(" %s stayed the same.\n", hl_grouped(changes[HL_PATH_SAME]).text);
    if (asked->estimated)
        puts("Their weights are estimates. A path that came or went is in one table only, but "
             "may have run in both.");
}

static void print_paths(json_t *rows, const hl_diff_summary *summary, unsigned variant)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        cli_add_shape(row);
        add_signs(row);
        if (json_is_true(json_object_get(row, "over")))
            json_object_set_new(row, "change", json_sprintf("%s !", cli_text_at(row, "change")));
    }
    putchar('\n');
    cli_print_rows(rows, &hl_changed_path_fields, variant);
    printf("\n%s%s\n", summary->over ? "! over the limit; " : "", CLI_SHAPE_LEGEND);
}

static json_t *list_totals(const json_t *document)
{
    json_t *rows = json_array(), *totals = json_object_get(document, "measures");
    for (int measure = 0; measure < HL_MEASURE_COUNT; measure++)
        json_array_append(rows, json_object_get(totals, hl_measure_names[measure]));
    return rows;
}

static void print_totals(const json_t *document)
{
    static const char *const titles[HL_MEASURE_COUNT] = {
        "instructions", "taken branches", "mispredictions", "hot cache lines", "hot pages"};
    json_t *rows = list_totals(document);
    for (size_t i = 0; i < HL_MEASURE_COUNT; i++) {
        json_t *row = json_array_get(rows, i);
        add_signs(row);
        if (cli_number_at(row, "before") + cli_number_at(row, "after") == 0)
            json_object_set_new(row, "growth", json_null());
        json_object_set_new(row, "measure",
                            json_sprintf("%s%s", titles[i],
                                         json_is_true(json_object_get(row, "over")) ? " !" : ""));
    }
    putchar('\n');
    cli_print_rows(rows, &hl_measure_total_fields, 0);
    json_decref(rows);
}

/* A count is given as its difference and growth, and a size as it was and is. */
static json_t *measure_cell(const json_t *row, hl_measure measure)
{
    uint64_t before = hl_json_measure_at(row, measure, HL_BEFORE);
    uint64_t after = hl_json_measure_at(row, measure, HL_AFTER);
    const char *over = cli_text_at(row, "over");
    const char *mark = over && strstr(over, hl_measure_names[measure]) ? "! " : "";
    if (measure >= HL_CACHE_LINES)
        return before == after ? hl_json_count(after)
                               : json_sprintf("%s%s to %s", mark, hl_grouped(before).text,
                                              hl_grouped(after).text);
    if (before == after)
        return json_string("same");
    if (!before)
        return json_sprintf("%s+%s (new)", mark, hl_grouped(after).text);
    return json_sprintf("%s%c%s (%s)", mark, after < before ? '-' : '+',
                        hl_grouped(after < before ? before - after : after - before).text,
                        growth_text(((double)after - (double)before) / (double)before, 0).text);
}

static void print_code(json_t *rows, const char *title, const hl_fields *fields, unsigned variant)
{
    if (!json_array_size(rows))
        return;
    for (size_t i = 0; i < json_array_size(rows); i++)
        for (hl_measure measure = 0; measure < HL_MEASURE_COUNT; measure++)
            json_object_set_new(json_array_get(rows, i), hl_measure_names[measure],
                                measure_cell(json_array_get(rows, i), measure));
    printf("\n%s that changed most:\n\n", title);
    cli_print_rows(rows, fields, variant);
}

static void print_functions_and_loops(json_t *document, unsigned variant)
{
    print_code(json_object_get(document, "functions"), "The functions", &hl_changed_function_fields,
               variant);
    print_code(json_object_get(document, "loops"), "The loops", &hl_changed_loop_fields, variant);
    printf(
        "\ntaken: conditional branches and direct jumps; mispredictions: under gshare, with 16 "
        "outcomes of\nhistory; lines, pages: the fewest of %d and %s bytes that hold %d%% of the "
        "instructions run\n",
        HL_CACHE_LINE_SIZE, hl_grouped(HL_PAGE_SIZE).text, HL_HOT_PERCENT);
}

void cli_diff_print_csv(json_t *document, cli_diff_table table)
{
    json_t *rows = table == CLI_DIFF_MEASURES
                       ? list_totals(document)
                       : json_incref(json_object_get(document, cli_diff_table_names[table]));
    cli_print_result(CLI_CSV, document, rows,
                     table == CLI_DIFF_MEASURES    ? &hl_measure_total_fields
                     : table == CLI_DIFF_FUNCTIONS ? &hl_changed_function_fields
                                                   : &hl_changed_loop_fields);
    json_decref(rows);
}

void cli_diff_print(json_t *document, cli_format format, const hl_diff_request *asked,
                    const hl_diff_summary *summary, const char *total, unsigned variant)
{
    json_t *rows = json_object_get(document, "paths");
    if (format != CLI_TEXT) {
        cli_print_result(format, document, rows, &hl_changed_path_fields);
    } else {
        print_summary(json_object_get(document, "total"), asked, summary, total);
        if (!asked->estimated)
            print_totals(document);
        if (json_array_size(rows))
            print_paths(rows, summary, variant);
        if (!asked->estimated)
            print_functions_and_loops(document, variant);
    }
    if (hl_diff_lacks_source(summary, asked))
        cli_say("warning: paths without source lines were compared by machine code, so edited "
                "loops seem to come and go; build with -g%s",
                asked->estimated ? ""
                                 : ", and name a replaced build with --binary. After BOLT, which "
                                   "drops the lines, go by the functions and loops");
    cli_warn_of_empty_filter(&asked->filter, "path");
}
