/* Turns the designs' columns into points, and their rivals into one more encoded column. */
#include "sim/viewer/fronts.h"

#include <math.h>
#include <stdlib.h>

#include "sim/report/field_table.h"
#include "sim/study/comparison.h"
#include "sim/viewer/encoded_rows.h"
#include "sim/viewer/rivals.h"

static const char *const synthesis_costs[] = {"luts", "flip_flops", "block_rams", "logic_cells",
                                              "fmax_mhz"};

typedef struct finder {
    hl_database *db;
    const json_t *designs;
    size_t rows;
    json_t *varied;          /* the names of the parameters that differ among the designs */
    uint32_t *values;        /* of those, as hl_rivals_query takes them */
    hl_pareto_point *points; /* room for one for each row */

    /* Of the present pair of axes. */
    json_t *rivals;  /* the distinct lists of sets; the first is empty */
    json_t *indices; /* an object: for such a list's bytes, its index */
    json_t **index_of_row;
} finder;

// clang-format off
#define FRONT(F) \
    F(cost,   TEXT, JSON, cost) \
    F(score,  TEXT, JSON, score) \
    F(rivals, ANY("string[][][]"), JSON, f->rivals) \
    F(at,     ANY("number[]"), JSON, index_rivals(f))
HL_FIELDS(hl_front_fields, FRONT, .name = "Front");
// clang-format on

static hl_status take_name(void *names, sqlite3_stmt *row, hl_error *err)
{
    (void)err;
    json_array_append_new(names, hl_json_text(hl_row_text(row, 0)));
    return HL_OK;
}

hl_status hl_design_parameters(json_t *names, hl_database *db, hl_error *err)
{
    return hl_database_each(db, take_name, names, err,
                            "VALUES ('variant'), ('engine'), ('engine_hash') UNION ALL"
                            " SELECT * FROM (SELECT name FROM columns"
                            "  WHERE role = 'key' AND name != 'seed' ORDER BY rowid)"
                            " UNION ALL VALUES ('setup'), ('version')");
}

static hl_status read_parameters(finder *f, hl_error *err)
{
    HL_TRY(hl_design_parameters(f->varied, f->db, err));
    json_array_append_new(f->varied, json_string("flow"));
    for (size_t i = json_array_size(f->varied); i-- > 0;) {
        const char *name = json_string_value(json_array_get(f->varied, i));
        if (!json_array_size(json_object_get(hl_encoded_column(f->designs, name), "at")))
            json_array_remove(f->varied, i);
    }
    size_t count = json_array_size(f->varied);
    if (count > HL_MAX_RIVAL_PARAMETERS)
        return hl_fail(err, "more than %d parameters vary", HL_MAX_RIVAL_PARAMETERS);
    if (!(f->values = calloc(f->rows * count + 1, sizeof *f->values)))
        return hl_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        const json_t *column =
            hl_encoded_column(f->designs, json_string_value(json_array_get(f->varied, i)));
        for (size_t row = 0; row < f->rows; row++)
            f->values[row * count + i] = (uint32_t)hl_encoded_index(column, row);
    }
    return HL_OK;
}

/* The designs that have both numbers, and were scored on every trace. */
static size_t list_points(const finder *f, const char *cost, double cost_sign, const char *score)
{
    const json_t *costs = hl_encoded_column(f->designs, cost);
    const json_t *scores = hl_encoded_column(f->designs, score);
    const json_t *failed = hl_encoded_column(f->designs, "failed");
    const json_t *missing = hl_encoded_column(f->designs, "missing");
    size_t count = 0;
    for (size_t row = 0; row < f->rows; row++) {
        const json_t *x = hl_encoded_value(costs, row), *y = hl_encoded_value(scores, row);
        if (json_is_number(x) && json_is_number(y) &&
            !json_integer_value(hl_encoded_value(failed, row)) &&
            !json_integer_value(hl_encoded_value(missing, row)))
            f->points[count++] = (hl_pareto_point){.cost = cost_sign * json_number_value(x),
                                                   .score = json_number_value(y),
                                                   .item = row};
    }
    return count;
}

static json_t *name_sets(const finder *f, const uint64_t *sets, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *names = json_array();
        for (size_t bit = 0; bit < json_array_size(f->varied); bit++)
            if (sets[i] >> bit & 1)
                json_array_append(names, json_array_get(f->varied, bit));
        json_array_append_new(list, names);
    }
    return list;
}

static void take_rivals(void *context, size_t row, const uint64_t *sets, size_t count)
{
    finder *f = context;
    const char *bytes = (const char *)sets;
    json_t *index = json_object_getn(f->indices, bytes, count * sizeof *sets);
    if (!index) {
        index = hl_json_count(json_array_size(f->rivals));
        json_object_setn_new_nocheck(f->indices, bytes, count * sizeof *sets, index);
        json_array_append_new(f->rivals, name_sets(f, sets, count));
    }
    f->index_of_row[row] = index;
}

/* Leaves index_of_row empty for the next pair. */
static json_t *index_rivals(finder *f)
{
    json_t *at = json_array();
    for (size_t row = 0; row < f->rows; row++) {
        hl_encoded_append(at, row, f->index_of_row[row]);
        f->index_of_row[row] = NULL;
    }
    return at;
}

static hl_status add_front(finder *f, json_t *fronts, const char *cost, const char *score,
                           hl_error *err)
{
    int64_t less_cost, less_score;
    HL_TRY(hl_comparison_less_is_better(f->db, &less_cost, cost, err));
    HL_TRY(hl_comparison_less_is_better(f->db, &less_score, score, err));
    f->rivals = json_pack("[[]]");
    f->indices = json_object();
    hl_rivals_query query = {f->values, json_array_size(f->varied), less_score, take_rivals, f};
    hl_status status =
        hl_rivals_find(f->points, list_points(f, cost, less_cost ? 1 : -1, score), &query, err);
    HL_SET_FIELDS(hl_json_new_row(fronts), FRONT);
    json_decref(f->indices);
    return status;
}

/* -1 if the column has no number. */
static double greatest_of(const finder *f, const char *column)
{
    const json_t *values = json_object_get(hl_encoded_column(f->designs, column), "values");
    double greatest = -1;
    for (size_t i = 0; i < json_array_size(values); i++)
        if (json_is_number(json_array_get(values, i)))
            greatest = fmax(greatest, json_number_value(json_array_get(values, i)));
    return greatest;
}

/* Any cost can be a score too; `drain_rate` is one already. */
static hl_status add_fronts(finder *f, json_t *fronts, json_t *costs, json_t *scores, hl_error *err)
{
    HL_TRY(read_parameters(f, err));
    json_array_append_new(costs, json_string("storage_bits"));
    for (size_t i = 0; i < HL_LENGTH(synthesis_costs); i++)
        if (greatest_of(f, synthesis_costs[i]) >= 0)
            json_array_append_new(costs, json_string(synthesis_costs[i]));
    HL_TRY(hl_database_each(
        f->db, take_name, scores, err,
        "SELECT * FROM (SELECT name FROM columns WHERE role = 'score' ORDER BY rowid)"
        " UNION ALL VALUES ('dropped'), ('cycles')"));
    json_array_extend(scores, costs);
    if (greatest_of(f, "drain_rate") > 0)
        json_array_insert_new(costs, 1, json_string("drain_rate"));
    for (size_t i = 0; i < json_array_size(costs); i++)
        for (size_t j = 0; j < json_array_size(scores); j++)
            HL_TRY(add_front(f, fronts, json_string_value(json_array_get(costs, i)),
                             json_string_value(json_array_get(scores, j)), err));
    return HL_OK;
}

hl_status hl_fronts_find(json_t *fronts, const json_t *designs, hl_database *db, hl_error *err)
{
    size_t rows = (size_t)json_integer_value(json_object_get(designs, "rows"));
    finder f = {db,
                designs,
                rows,
                json_array(),
                .points = calloc(rows + 1, sizeof *f.points),
                .index_of_row = (json_t **)calloc(rows + 1, sizeof(json_t *))};
    json_t *costs = json_array(), *scores = json_array();
    hl_status status = f.points && f.index_of_row ? add_fronts(&f, fronts, costs, scores, err)
                                                  : hl_fail_memory(err);
    json_decref(costs);
    json_decref(scores);
    json_decref(f.varied);
    free(f.values);
    free(f.points);
    free((void *)f.index_of_row);
    return status;
}
