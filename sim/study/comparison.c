/* Reads the means, series by series. */
#include "sim/study/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "sim/study/query.h"
#include "sim/study/syntheses.h"
#include "sim/study/views.h"

/* What must be alike for scores to be compared. The last is there only with synthesis figures. */
static const char *const terms[] = {"setup", "version", "weight", "closed_only", "flow"};

typedef struct reading {
    hl_comparison *out;
    const hl_comparison_request *request;
    int cost, score, spread, by, failed, missing; /* columns; spread may be -1 */
    int terms[HL_LENGTH(terms)];                  /* columns, or -1 */
    char *first_terms[HL_LENGTH(terms)];          /* their values in the first row */
    bool terms_per_series[HL_LENGTH(terms)];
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

static hl_status find_columns(reading *r, sqlite3_stmt *means, hl_error *err)
{
    for (size_t i = 0; i < HL_LENGTH(terms); i++)
        r->terms[i] = column_of(means, terms[i], "");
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

static hl_status check_terms(reading *r, sqlite3_stmt *row, bool new_series, hl_error *err)
{
    for (size_t i = 0; i < HL_LENGTH(r->terms) && r->terms[i] >= 0; i++) {
        const char *value = hl_row_text(row, r->terms[i]);
        const char *name = sqlite3_column_name(row, r->terms[i]);
        if (!r->first_terms[i] || (new_series && r->terms_per_series[i])) {
            free(r->first_terms[i]);
            r->first_terms[i] = strdup(value);
        }
        if (!r->first_terms[i])
            return hl_fail_memory(err);
        if (strcmp(r->first_terms[i], value) != 0)
            return hl_misuse(err,
                             "the results differ in their %s; choose --by %s, --where \"%s = "
                             "'%s'\" or --where \"%s = '%s'\"",
                             name, name, name, r->first_terms[i], name, value);
    }
    return HL_OK;
}

static hl_status add_mark(reading *r, sqlite3_stmt *row, hl_error *err)
{
    hl_comparison *c = r->out;
    hl_mark mark = {
        .cost = sqlite3_column_double(row, r->cost),
        .score = sqlite3_column_double(row, r->score),
        .spread = r->spread < 0 ? 0 : sqlite3_column_double(row, r->spread),
        .item = c->marks.count,
    };
    HL_TRY(r->request->take(r->request->taker, row, err));
    const char *name = hl_row_text(row, r->by);
    bool new_series = !c->series.count || strcmp(c->series.items[c->series.count - 1], name) != 0;
    HL_TRY(check_terms(r, row, new_series, err));
    if (new_series &&
        !(hl_array_reserve(&c->series, 1) && (c->series.items[c->series.count++] = strdup(name))))
        return hl_fail_memory(err);
    mark.series = c->series.count - 1;
    return hl_array_push(&c->marks, mark) ? HL_OK : hl_fail_memory(err);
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
            HL_TRY(add_mark(r, row, err));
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
        if (!hl_figures_lists(HL_FLOW_COLUMNS HL_FIGURE_COLUMNS, axes[i]))
            continue;
        int64_t count;
        HL_TRY(hl_figures_count(db, "main", &count, err));
        if (!count)
            return hl_fail(err, "%s: no design has a figure for %s; 'hotloop synth --db' stores it",
                           db->path, axes[i]);
        return hl_views_means_with_figures(db, out, where, err);
    }
    return hl_views_means(db, out, where, err);
}

/* More is better only of Fmax, and of the scores that do not say otherwise. */
static hl_status ask_if_less_is_better(hl_database *db, int64_t *less, const char *column,
                                       hl_error *err)
{
    return hl_database_number(db, less, err,
                              "SELECT ifnull((SELECT less_is_better FROM columns"
                              " WHERE name = %Q AND role = 'score'), %Q != 'fmax_mhz')",
                              column, column);
}

static void orient_costs(hl_comparison *comparison)
{
    for (size_t i = 0; comparison->cost_is_a_gain && i < comparison->marks.count; i++)
        comparison->marks.items[i].cost *= -1;
}

hl_status hl_comparison_make(hl_comparison *comparison, hl_database *db,
                             const hl_comparison_request *request, hl_error *err)
{
    *comparison = (hl_comparison){0};
    int64_t less_score, less_cost, by_terms;
    HL_TRY(ask_if_less_is_better(db, &less_score, request->score, err));
    HL_TRY(ask_if_less_is_better(db, &less_cost, request->cost, err));
    HL_TRY(hl_database_number(db, &by_terms, err,
                              "SELECT %Q IN (SELECT name FROM columns WHERE role = 'option'"
                              " UNION VALUES ('setup'), ('version'))",
                              request->by));
    comparison->cost_is_a_gain = !less_cost;
    reading r = {.out = comparison,
                 .request = request,
                 .terms_per_series = {by_terms, by_terms, true, true,
                                      hl_figures_lists(HL_FLOW_COLUMNS, request->by)}};
    char *means = NULL;
    hl_status status = select_means(&means, db, request, err);
    if (status == HL_OK)
        status = read_means(&r, db, means, err);
    orient_costs(comparison); /* the front minimises them */
    hl_pareto_find_front(comparison->marks.items, comparison->marks.count, less_score);
    orient_costs(comparison);
    for (size_t i = 0; i < HL_LENGTH(r.first_terms); i++)
        free(r.first_terms[i]);
    free(means);
    return status;
}

void hl_comparison_free(hl_comparison *comparison)
{
    for (size_t i = 0; i < comparison->series.count; i++)
        free(comparison->series.items[i]);
    free(comparison->series.items);
    free(comparison->marks.items);
    *comparison = (hl_comparison){0};
}
