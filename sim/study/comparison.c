/* Reads the view `means`, series by series, and makes a Pareto point of each finished design. */
#include "sim/study/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "models/config/keys.h"
#include "sim/study/database_views.h"
#include "sim/study/syntheses.h"
#include "sim/study/user_query.h"

/* A column that must have one value throughout, or the scores cannot be compared. */
typedef struct condition {
    int column;
    bool per_series; /* it may differ from one series to the next */
    char *value;     /* in the first row, or the first of the series */
    int only_if;     /* a column that must be 1 for this one to matter; or -1 */
} condition;

typedef struct reading {
    hl_comparison *out;
    const hl_comparison_request *request;
    bool by_setup; /* the series are told apart by the version, the setup, or one of its options */
    int cost, score, spread, by, failed, missing; /* columns; spread may be -1 */
    condition conditions[HL_KEY_COUNT + 3];
    size_t condition_count;
} reading;

static int column_of(sqlite3_stmt *means, const char *name, const char *suffix)
{
    for (int i = 0; i < sqlite3_column_count(means); i++) {
        const char *column = sqlite3_column_name(means, i);
        if (!strncmp(column, name, strlen(name)) && !strcmp(column + strlen(name), suffix))
            return i;
    }
    return -1;
}

static hl_status find_column(int *out, sqlite3_stmt *means, const char *name, hl_error *err)
{
    *out = column_of(means, name, "");
    hl_suggestion suggestion = {.word = name};
    for (int i = 0; i < sqlite3_column_count(means); i++)
        hl_suggestion_offer(&suggestion, sqlite3_column_name(means, i));
    return *out < 0 ? hl_suggestion_refuse(&suggestion, "column", err) : HL_OK;
}

/* Passes over a column that the view lacks, as it lacks `flow` when there are no syntheses. */
static void require_alike(reading *r, sqlite3_stmt *means, const char *name, bool per_series)
{
    int column = column_of(means, name, "");
    if (column >= 0)
        r->conditions[r->condition_count++] = (condition){column, per_series, NULL, -1};
}

static hl_status find_columns(reading *r, sqlite3_stmt *means, hl_error *err)
{
    require_alike(r, means, "setup", r->by_setup);
    require_alike(r, means, "version", r->by_setup);
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        if (key->part == HL_PART_MEASURE)
            require_alike(r, means, key->name, true);
    /* Where paths are cut, the signature's width says what a path is. */
    int cuts = column_of(means, "cut_paths", ""), width = column_of(means, "signature_bits", "");
    if (cuts >= 0 && width >= 0)
        r->conditions[r->condition_count++] = (condition){width, true, NULL, cuts};
    require_alike(r, means, "flow", hl_syntheses_has_column(HL_FLOW_COLUMNS, r->request->by));
    r->spread = column_of(means, r->request->score, "_sd");
    HL_TRY(find_column(&r->cost, means, r->request->cost, err));
    HL_TRY(find_column(&r->score, means, r->request->score, err));
    HL_TRY(find_column(&r->by, means, r->request->by, err));
    HL_TRY(find_column(&r->failed, means, "failed", err));
    return find_column(&r->missing, means, "missing", err);
}

static bool has_number(sqlite3_stmt *row, int column)
{
    int type = sqlite3_column_type(row, column);
    return type == SQLITE_INTEGER ||
           (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(row, column)));
}

static hl_status check_conditions(reading *r, sqlite3_stmt *row, bool new_series, hl_error *err)
{
    for (condition *c = r->conditions; c < r->conditions + r->condition_count; c++) {
        bool matters = c->only_if < 0 || sqlite3_column_int(row, c->only_if);
        const char *value = matters ? hl_row_text(row, c->column) : "";
        const char *name = sqlite3_column_name(row, c->column);
        if (!c->value || (new_series && c->per_series)) {
            free(c->value);
            c->value = strdup(value);
        }
        if (!c->value)
            return hl_fail_memory(err);
        if (strcmp(c->value, value) != 0)
            return hl_misuse(err,
                             "the results differ in their %s; choose --by %s, --where \"%s = "
                             "'%s'\" or --where \"%s = '%s'\"",
                             name, name, name, c->value, name, value);
    }
    return HL_OK;
}

static hl_status add_point(reading *r, sqlite3_stmt *row, hl_error *err)
{
    hl_comparison *c = r->out;
    hl_pareto_point point = {
        .cost = sqlite3_column_double(row, r->cost),
        .score = sqlite3_column_double(row, r->score),
        .spread = r->spread < 0 ? 0 : sqlite3_column_double(row, r->spread),
        .item = c->points.count,
    };
    HL_TRY(r->request->take(r->request->taker, row, err));
    const char *name = hl_row_text(row, r->by);
    bool new_series = !c->series.count || strcmp(c->series.items[c->series.count - 1], name) != 0;
    HL_TRY(check_conditions(r, row, new_series, err));
    if (new_series &&
        !(hl_array_reserve(&c->series, 1) && (c->series.items[c->series.count++] = strdup(name))))
        return hl_fail_memory(err);
    point.series = c->series.count - 1;
    return hl_array_push(&c->points, point) ? HL_OK : hl_fail_memory(err);
}

static hl_status read_rows(reading *r, hl_database *db, sqlite3_stmt *row, hl_error *err)
{
    hl_status status;
    while ((status = hl_query_step(db, row, err)) == HL_OK) {
        if (sqlite3_column_int64(row, r->failed) || sqlite3_column_int64(row, r->missing))
            r->out->unfinished++;
        else if (!has_number(row, r->cost) || !has_number(row, r->score))
            r->out->unknown++;
        else
            HL_TRY(add_point(r, row, err));
    }
    return status == HL_END ? HL_OK : status;
}

static hl_status read_means(reading *r, hl_database *db, const char *means, hl_error *err)
{
    sqlite3_stmt *row;
    hl_status status = hl_query_prepare(db, &row, means, err);
    if (status == HL_OK)
        status = find_columns(r, row, err);
    sqlite3_finalize(row);
    HL_TRY(status);
    bool by_variant = strcmp(r->request->by, "variant") == 0;
    HL_TRY(hl_database_prepare(db, &row, err, "%s %s ORDER BY %s %d, config", means,
                               HL_WITH_VARIANT_RANK, by_variant ? "rank NULLS LAST," : "",
                               r->by + 1));
    status = read_rows(r, db, row, err);
    sqlite3_finalize(row);
    return status;
}

static hl_status select_means(char **out, hl_database *db, const hl_comparison_request *request,
                              hl_error *err)
{
    const char *const axes[] = {request->cost, request->score, request->by};
    const char *where = request->where ? request->where : "true";
    for (size_t i = 0; i < HL_LENGTH(axes); i++) {
        if (!hl_syntheses_has_column(HL_FLOW_COLUMNS HL_FIGURE_COLUMNS, axes[i]))
            continue;
        int64_t count;
        HL_TRY(hl_syntheses_count(db, "main", &count, err));
        if (!count)
            return hl_fail(err, "%s: no design has a figure for %s; 'hotloop synth --db' stores it",
                           db->path, axes[i]);
        return hl_views_means_with_figures(db, out, where, err);
    }
    return hl_views_means(db, out, where, err);
}

hl_status hl_comparison_less_is_better(hl_database *db, int64_t *less, const char *column,
                                       hl_error *err)
{
    return hl_database_number(db, less, err,
                              "SELECT ifnull((SELECT less_is_better FROM columns"
                              " WHERE name = %Q AND role = 'score'), %Q != 'fmax_mhz')",
                              column, column);
}

static void orient_costs(hl_comparison *comparison)
{
    for (size_t i = 0; comparison->cost_is_a_gain && i < comparison->points.count; i++)
        comparison->points.items[i].cost *= -1;
}

hl_status hl_comparison_make(hl_comparison *comparison, hl_database *db,
                             const hl_comparison_request *request, hl_error *err)
{
    *comparison = (hl_comparison){0};
    int64_t less_score, less_cost, by_setup;
    HL_TRY(hl_comparison_less_is_better(db, &less_score, request->score, err));
    HL_TRY(hl_comparison_less_is_better(db, &less_cost, request->cost, err));
    HL_TRY(hl_database_number(db, &by_setup, err,
                              "SELECT %Q IN (SELECT name FROM columns WHERE role = 'option'"
                              " UNION VALUES ('setup'), ('version'))",
                              request->by));
    comparison->cost_is_a_gain = !less_cost;
    reading r = {.out = comparison, .request = request, .by_setup = by_setup};
    char *means = NULL;
    hl_status status = select_means(&means, db, request, err);
    if (status == HL_OK)
        status = read_means(&r, db, means, err);
    orient_costs(comparison); /* since the search for a front minimises cost */
    hl_pareto_find_front(comparison->points.items, comparison->points.count, less_score);
    orient_costs(comparison);
    for (size_t i = 0; i < r.condition_count; i++)
        free(r.conditions[i].value);
    free(means);
    return status;
}

void hl_comparison_free(hl_comparison *comparison)
{
    for (size_t i = 0; i < comparison->series.count; i++)
        free(comparison->series.items[i]);
    free(comparison->series.items);
    free(comparison->points.items);
    *comparison = (hl_comparison){0};
}
