/* Rows are ranked and judged last, as both depend on the totals of all the programs. */
#include "sim/report/measure_diff.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/report/diff.h"
#include "sim/report/field_table.h"
#include "sim/report/paths.h"
#include "sim/report/processes.h"

// clang-format off
#define TOTAL(F) \
    F(measure,    TEXT,    CSV SHOW(1, ""),   hl_measure_names[measure]) \
    F(before,     COUNT,   CSV SHOW(2, NULL), before) \
    F(after,      COUNT,   CSV SHOW(3, NULL), after) \
    F(difference, INTEGER, CSV SHOW(4, NULL), (json_int_t)(after - before)) \
    F(growth,     SHARE,   CSV NULLABLE SHOW(5, NULL), growth_of(before, after)) \
    F(over,       FLAG,    CSV,               limit->over != 0)
HL_FIELDS(hl_measure_total_fields, TOTAL, .name = "MeasureTotal");

#define BOTH_SIDES(F, key, measure, position, heading) \
    F(key##_before, COUNT, CSV, value_of(pair, HL_BEFORE, measure)) \
    F(key##_after,  COUNT, CSV, value_of(pair, HL_AFTER, measure)) \
    F(key##_difference, INTEGER, JSON, \
      (json_int_t)(value_of(pair, HL_AFTER, measure) - value_of(pair, HL_BEFORE, measure))) \
    F(key##_growth, SHARE, NULLABLE, \
      growth_of(value_of(pair, HL_BEFORE, measure), value_of(pair, HL_AFTER, measure))) \
    F(key,          COUNT, SHOW(position, heading), NOT_IN_JSON)

#define CHANGED_CODE(F) \
    F(change, ONE_OF("changed, came, went"), CSV, \
      pair->matched_by ? "changed" : named == HL_AFTER ? "came" : "went") \
    BOTH_SIDES(F, instructions,   HL_INSTRUCTIONS,   1, NULL) \
    BOTH_SIDES(F, taken,          HL_TAKEN_BRANCHES, 2, NULL) \
    BOTH_SIDES(F, mispredictions, HL_MISPREDICTIONS, 3, NULL) \
    BOTH_SIDES(F, cache_lines,    HL_CACHE_LINES,    4, "lines") \
    BOTH_SIDES(F, pages,          HL_PAGES,          5, NULL) \
    F(over,    TEXT, NULLABLE CSV, json_null()) \
    F(program, TEXT, NULLABLE CSV SHOW(6, NULL) ONLY(HL_SCREEN_PROGRAMS), \
      hl_json_program(program.sides[named]->busiest))

#define CHANGED_FUNCTION(F) \
    CHANGED_CODE(F) \
    F(function, TEXT, NULLABLE CSV,            place.function) \
    F(module,   TEXT, NULLABLE CSV,            place.module) \
    F(label,    TEXT, CSV SHOW(7, "function"), \
      code->is_anonymous ? basename(place.module) : place.label)
HL_FIELDS(hl_changed_function_fields, CHANGED_FUNCTION, .name = "ChangedFunction");

#define CHANGED_LOOP(F) \
    CHANGED_CODE(F) \
    F(matched_by,  TEXT,    NULLABLE CSV, pair->matched_by) \
    F(head_before, ADDRESS, CSV, IF(pair->sides[HL_BEFORE], pair->sides[HL_BEFORE]->loop->head)) \
    F(head_after,  ADDRESS, CSV, IF(pair->sides[HL_AFTER], pair->sides[HL_AFTER]->loop->head)) \
    F(place,       GROUP(hl_place_fields), CSV SHOW(7, NULL), \
      hl_json_add_loop_place(row, sides[named].symbols, pair->sides[named]->loop))
HL_FIELDS(hl_changed_loop_fields, CHANGED_LOOP, .name = "ChangedLoop");

#define MEASURE_DIFF(F) \
    F(measures,  ANY("Record<string, MeasureTotal>"), JSON, describe_totals(diff)) \
    F(functions, LIST(hl_changed_function_fields), JSON, \
      choose_rows(diff, HL_EACH_FUNCTION, top, min_share)) \
    F(loops,     LIST(hl_changed_loop_fields), JSON, choose_rows(diff, HL_EACH_LOOP, top, min_share))
HL_FIELDS(hl_measure_diff_fields, MEASURE_DIFF, .name = "MeasureDiff");
// clang-format on

static uint64_t value_of(const hl_measure_pair *pair, int side, hl_measure measure)
{
    return pair->sides[side] ? pair->sides[side]->values[measure] : 0;
}

static double growth_of(uint64_t before, uint64_t after)
{
    return before ? ((double)after - (double)before) / (double)before : NAN;
}

static bool has_changed(const hl_measure_pair *pair)
{
    return !pair->matched_by ||
           memcmp(pair->sides[HL_BEFORE]->values, pair->sides[HL_AFTER]->values,
                  sizeof pair->sides[HL_AFTER]->values) != 0;
}

static void add_function(json_t *row, hl_program_pair program, const hl_measures sides[HL_SIDES],
                         const hl_measure_pair *pair)
{
    int named = pair->sides[HL_AFTER] ? HL_AFTER : HL_BEFORE;
    const hl_measured_code *code = pair->sides[named];
    const hl_basic_block *first = code->blocks.items[0];
    hl_place place = hl_symbols_place(sides[named].symbols, first->start, first->seen_at);
    HL_SET_FIELDS(row, CHANGED_FUNCTION);
}

static bool has_line(const hl_measures *side, const hl_measured_code *code)
{
    return code && hl_symbols_source(side->symbols, code->loop->test, code->loop->seen_at).line;
}

/* It is named as AFTER has it, unless only BEFORE has source lines, as when BOLT has run. */
static void add_loop(json_t *row, hl_program_pair program, const hl_measures sides[HL_SIDES],
                     const hl_measure_pair *pair)
{
    bool is_later = pair->sides[HL_AFTER] && (has_line(&sides[HL_AFTER], pair->sides[HL_AFTER]) ||
                                              !has_line(&sides[HL_BEFORE], pair->sides[HL_BEFORE]));
    int named = is_later ? HL_AFTER : HL_BEFORE;
    HL_SET_FIELDS(row, CHANGED_LOOP);
}

hl_status hl_measure_diff_add(hl_measure_diff *diff, hl_program_pair program,
                              const hl_measures sides[HL_SIDES], hl_error *err)
{
    for (int side = 0; side < HL_SIDES; side++)
        for (int measure = 0; measure < HL_MEASURE_COUNT; measure++)
            diff->totals[side][measure] += sides[side].whole.values[measure];
    bool fits = true;
    for (int scope = HL_EACH_FUNCTION; fits && scope < HL_LIMIT_SCOPES; scope++) {
        hl_measure_pairs pairs = {0};
        fits = (scope == HL_EACH_LOOP ? hl_pair_loops : hl_pair_functions)(sides, &pairs);
        diff->rows[scope] = diff->rows[scope] ? diff->rows[scope] : json_array();
        for (size_t i = 0; fits && i < pairs.count; i++)
            if (has_changed(&pairs.items[i]))
                (scope == HL_EACH_LOOP ? add_loop : add_function)(
                    hl_json_new_row(diff->rows[scope]), program, sides, &pairs.items[i]);
        free(pairs.items);
    }
    return fits ? HL_OK : hl_fail_memory(err);
}

uint64_t hl_json_measure_at(const json_t *row, hl_measure measure, int side)
{
    static const char *const keys[HL_MEASURE_COUNT][HL_SIDES] = {
        {"instructions_before", "instructions_after"},
        {"taken_before", "taken_after"},
        {"mispredictions_before", "mispredictions_after"},
        {"cache_lines_before", "cache_lines_after"},
        {"pages_before", "pages_after"},
    };
    return hl_json_count_at(row, keys[measure][side]);
}

static json_t *describe_totals(hl_measure_diff *diff)
{
    json_t *totals = json_object();
    for (int measure = 0; measure < HL_MEASURE_COUNT; measure++) {
        uint64_t before = diff->totals[HL_BEFORE][measure], after = diff->totals[HL_AFTER][measure];
        hl_measure_limit *limit = &diff->limits[HL_WHOLE_RUN][measure];
        limit->over = limit->is_set && hl_grew_over(limit->percent, before, after);
        json_t *row = json_object();
        HL_SET_FIELDS(row, TOTAL);
        json_object_set_new(totals, hl_measure_names[measure], row);
    }
    return totals;
}

/* Sets `over` to the measures that are. A size counts by the instructions that ran in it. */
static bool judge(json_t *row, hl_measure_diff *diff, hl_limit_scope scope, double min_share)
{
    json_t *over = NULL;
    for (hl_measure measure = 0; measure < HL_MEASURE_COUNT; measure++) {
        hl_measure_limit *limit = &diff->limits[scope][measure];
        hl_measure weight = measure < HL_CACHE_LINES ? measure : HL_INSTRUCTIONS;
        if (!limit->is_set ||
            !hl_grew_over(limit->percent, hl_json_measure_at(row, measure, HL_BEFORE),
                          hl_json_measure_at(row, measure, HL_AFTER)) ||
            (double)hl_json_measure_at(row, weight, HL_AFTER) * 100 <
                (double)diff->totals[HL_AFTER][weight] * min_share)
            continue;
        limit->over++;
        over = json_sprintf("%s%s%s", over ? json_string_value(over) : "", over ? " " : "",
                            hl_measure_names[measure]);
        json_object_set_new(row, "over", over);
    }
    return over;
}

/* The sum of its differences in what is counted, each as a share of that count's larger total. */
static double change_of(const json_t *row, const hl_measure_diff *diff)
{
    double change = 0;
    for (hl_measure measure = 0; measure < HL_CACHE_LINES; measure++)
        change += fabs((double)hl_json_measure_at(row, measure, HL_AFTER) -
                       (double)hl_json_measure_at(row, measure, HL_BEFORE)) /
                  fmax(1, fmax((double)diff->totals[HL_BEFORE][measure],
                               (double)diff->totals[HL_AFTER][measure]));
    return change;
}

static int largest_change_first(const json_t *a, const json_t *b, const void *diff)
{
    double of_a = change_of(a, diff), of_b = change_of(b, diff);
    return (of_a < of_b) - (of_a > of_b);
}

static json_t *choose_rows(hl_measure_diff *diff, hl_limit_scope scope, uint64_t top,
                           double min_share)
{
    json_t *listed = json_array(), *rows = diff->rows[scope];
    hl_json_sort(rows, largest_change_first, diff);
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (judge(json_array_get(rows, i), diff, scope, min_share) || !top || i < top)
            json_array_append(listed, json_array_get(rows, i));
    return listed;
}

void hl_json_add_measure_diff(json_t *result, hl_measure_diff *diff, uint64_t top, double min_share)
{
    HL_SET_FIELDS(result, MEASURE_DIFF);
}

void hl_measure_diff_free(hl_measure_diff *diff)
{
    for (int scope = 0; scope < HL_LIMIT_SCOPES; scope++)
        json_decref(diff->rows[scope]);
}
