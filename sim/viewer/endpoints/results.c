/*
 * The endpoints of the Results view. "study" names a database's columns and traces. "designs" has
 * the means and their Pareto fronts, over all traces or the `trace` with some hash; "runs" has the
 * points. The last two take a `limit` on their rows. The page filters them, so that a report can
 * too.
 */
#include <stdlib.h>

#include "sim/report/field_table.h"
#include "sim/report/sql_rows.h"
#include "sim/study/database_views.h"
#include "sim/study/syntheses.h"
#include "sim/viewer/encoded_rows.h"
#include "sim/viewer/fronts.h"
#include "sim/viewer/report_part.h"

enum {
    MOST_ROWS = 200 * 1000 /* beyond this a browser is the wrong tool; `query` is the right one */
};

// clang-format off
#define COLUMN(F) \
    F(name,           TEXT,  JSON, hl_json_cell(row, 0)) \
    F(role,           TEXT,  JSON, hl_json_cell(row, 1)) \
    F(less_is_better, COUNT, JSON, hl_json_cell(row, 2))
static HL_FIELDS(column_fields, COLUMN, .name = "StudyColumn");

#define TRACE(F) \
    F(hash, TEXT, JSON, hl_json_cell(row, 0)) \
    F(name, TEXT, JSON, hl_json_cell(row, 1)) \
    F(path, TEXT, JSON, hl_json_cell(row, 2))
static HL_FIELDS(trace_fields, TRACE, .name = "StudyTrace");

#define STUDY(F) \
    F(columns,    LIST(column_fields), JSON, columns) \
    F(traces,     LIST(trace_fields), JSON, traces) \
    F(parameters, ANY("string[]"), JSON, parameters)
static HL_FIELDS(study_fields, STUDY, .name = "StudyAnswer");

#define DESIGNS(F) \
    F(means,  GROUP(hl_encoded_rows_fields), JSON, BY_CALLER) \
    F(fronts, LIST(hl_front_fields), JSON, fronts)
static HL_FIELDS(designs_fields, DESIGNS, .name = "DesignsAnswer");
// clang-format on

static hl_status take_column(void *columns, sqlite3_stmt *row, hl_error *err)
{
    (void)err;
    HL_SET_FIELDS(hl_json_new_row(columns), COLUMN);
    return HL_OK;
}

static hl_status take_trace(void *traces, sqlite3_stmt *row, hl_error *err)
{
    (void)err;
    HL_SET_FIELDS(hl_json_new_row(traces), TRACE);
    return HL_OK;
}

static hl_status answer_study(const hl_api_request *request, json_t **out, hl_error *err)
{
    hl_database *db = &request->input->db;
    json_t *columns = json_array(), *traces = json_array(), *parameters = json_array();
    HL_SET_FIELDS(*out = json_object(), STUDY);
    HL_TRY(hl_database_each(db, take_column, columns, err,
                            "SELECT name, role, less_is_better FROM columns ORDER BY rowid"));
    HL_TRY(hl_design_parameters(parameters, db, err));
    return hl_database_each(db, take_trace, traces, err,
                            "SELECT hash, name, path FROM traces t WHERE id IN"
                            " (SELECT trace FROM points) AND swept ="
                            " (SELECT max(swept) FROM traces WHERE path = t.path) ORDER BY 2, 3");
}

/* `select` has a column `variant`; rows come in the order of the study file. */
static hl_status answer_with_rows(const hl_api_request *request, const char *select,
                                  const char *order, json_t **out, hl_error *err)
{
    hl_database *db = &request->input->db;
    uint64_t limit = MOST_ROWS;
    HL_TRY(hl_api_request_number(request, "limit", &limit, err));
    sqlite3_stmt *statement = NULL;
    hl_status status = hl_database_prepare(db, &statement, err,
                                           "SELECT r.* FROM (%s) r " HL_WITH_VARIANT_RANK
                                           " ORDER BY rank NULLS LAST, variant, storage_bits, %s",
                                           select, order);
    if (status == HL_OK)
        status =
            hl_encoded_rows_read(out, db, statement, limit < MOST_ROWS ? limit : MOST_ROWS, err);
    sqlite3_finalize(statement);
    return status;
}

static hl_status select_means(char **out, hl_database *db, const char *trace, hl_error *err)
{
    int64_t figures;
    HL_TRY(hl_syntheses_count(db, "main", &figures, err));
    char *condition = sqlite3_mprintf(trace ? "trace_hash = %Q" : "true", trace);
    if (!condition)
        return hl_fail_memory(err);
    hl_status status = figures ? hl_views_means_with_figures(db, out, condition, err)
                               : hl_views_means(db, out, condition, err);
    sqlite3_free(condition);
    return status;
}

static hl_status answer_designs(const hl_api_request *request, json_t **out, hl_error *err)
{
    char *means = NULL;
    hl_status status =
        select_means(&means, &request->input->db, hl_api_request_text(request, "trace"), err);
    if (status == HL_OK)
        status = answer_with_rows(request, means, "config", out, err);
    free(means);
    HL_TRY(status);
    json_t *fronts = json_array();
    HL_SET_FIELDS(*out, DESIGNS);
    return hl_fronts_find(fronts, *out, &request->input->db, err);
}

static hl_status answer_runs(const hl_api_request *request, json_t **out, hl_error *err)
{
    return answer_with_rows(request,
                            "SELECT a.*, d.engine_path FROM all_points a"
                            " JOIN points p ON p.id = a.point JOIN designs d ON d.id = p.design"
                            " WHERE a.status != 'impossible' AND NOT replaced",
                            "config, trace", out, err);
}

/* All rows if they fit, or else the first so many. */
static hl_status embed_rows(hl_report_part *part, hl_viewer_input *input, const char *what,
                            hl_error *err)
{
    int64_t points;
    HL_TRY(hl_database_number(&input->db, &points, err, "SELECT count(*) FROM points"));
    hl_status status = hl_embed(part, NULL, err);
    for (json_int_t limit = points < MOST_ROWS ? points : MOST_ROWS; status == HL_END && limit;) {
        limit /= 3;
        status = hl_embed(part, json_pack("{sI}", "limit", limit), err);
        if (status == HL_OK) {
            hl_report_part_note(part, "Only the first %lld %s are here.", limit, what);
            return HL_END;
        }
    }
    return status;
}

static hl_status embed_trace(void *part, sqlite3_stmt *row, hl_error *err)
{
    hl_status status = hl_embed(part, json_pack("{so}", "trace", hl_json_cell(row, 0)), err);
    if (status == HL_END)
        hl_report_part_note(part, "Not every trace can be chosen by itself.");
    return status;
}

static hl_status embed_designs(hl_report_part *part, hl_viewer_input *input, hl_error *err)
{
    HL_TRY(embed_rows(part, input, "designs", err));
    return hl_database_each(&input->db, embed_trace, part, err,
                            "SELECT hash FROM traces WHERE id IN (SELECT trace FROM points)"
                            " ORDER BY name");
}

static hl_status embed_runs(hl_report_part *part, hl_viewer_input *input, hl_error *err)
{
    return embed_rows(part, input, "runs", err);
}

const hl_endpoint hl_study_endpoint = {"study", HL_INPUT_DATABASE, answer_study, .essential = true};
const hl_endpoint hl_designs_endpoint = {"designs", HL_INPUT_DATABASE, answer_designs,
                                         embed_designs, .weight = 3};
const hl_endpoint hl_runs_endpoint = {"runs", HL_INPUT_DATABASE, answer_runs, embed_runs,
                                      .weight = 3};
