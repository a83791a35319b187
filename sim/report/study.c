/* The fields that stand around a study's rows. */
#include "sim/report/study.h"

#include "sim/report/detector.h"
#include "sim/report/field_table.h"

#define VIEW_ROWS "Record<string, number | boolean | string | null>[]"

// clang-format off
#define POINT_COUNTS(F) \
    F(points,     INTEGER, JSON, \
      counts->done + counts->failed + counts->missing + counts->impossible) \
    F(done,       INTEGER, JSON, counts->done) \
    F(failed,     INTEGER, JSON, counts->failed) \
    F(missing,    INTEGER, JSON, counts->missing) \
    F(impossible, INTEGER, JSON, counts->impossible)

#define SWEEP(F) \
    F(to_run,  INTEGER, JSON, to_run) \
    F(ran,     INTEGER, JSON, ran) \
    F(job,     COUNT,   JSON, IF(job, job)) \
    POINT_COUNTS(F) \
    F(results, ANY(VIEW_ROWS), JSON, json_incref(rows))
static HL_FIELDS(sweep_fields, SWEEP, .name = "Sweep");

#define MERGE(F) \
    F(files,      INTEGER, JSON, files) \
    F(gained,     INTEGER, JSON, gained) \
    POINT_COUNTS(F) \
    F(unfinished, ANY(VIEW_ROWS), JSON, json_incref(rows))
static HL_FIELDS(merge_fields, MERGE, .name = "Merge");

#define PARETO(F) \
    F(cost,     TEXT,  JSON, axes->cost) \
    F(score,    TEXT,  JSON, axes->score) \
    F(by,       TEXT,  JSON, axes->by) \
    F(complete, FLAG,  JSON, complete) \
    F(designs,  COUNT, JSON, comparison->points.count) \
    F(left_out, COUNT, JSON, comparison->unfinished + comparison->unknown) \
    F(front,    ANY(VIEW_ROWS), JSON, front)
static HL_FIELDS(pareto_fields, PARETO, .name = "Pareto");

#define TUNING(F) \
    F(met,          FLAG,  JSON, met) \
    F(complete,     FLAG,  JSON, complete) \
    F(config,       ANY(HL_CONFIG_TYPE), JSON, hl_json_config(&tuning->best.config)) \
    F(storage_bits, COUNT, JSON, tuning->best.bits) \
    F(overlap,      REAL,  JSON, tuning->best.overlap) \
    F(aliased,      REAL,  JSON, tuning->best.aliased) \
    F(drain_rate,   REAL,  JSON, tuning->best.drain_rate) \
    F(tried,        COUNT, JSON, tuning->tried) \
    F(sweeps,       COUNT, JSON, tuning->sweeps) \
    F(results,      ANY(VIEW_ROWS), JSON, json_incref(rows))
static HL_FIELDS(tuning_fields, TUNING, .name = "Tuning");
// clang-format on

static hl_status take_counts(void *counts, sqlite3_stmt *row, hl_error *err)
{
    (void)err;
    *(hl_point_counts *)counts =
        (hl_point_counts){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                          sqlite3_column_int64(row, 2), sqlite3_column_int64(row, 3)};
    return HL_OK;
}

hl_status hl_count_points(hl_database *db, hl_point_counts *counts, const char *among,
                          hl_error *err)
{
    return hl_database_each(db, take_counts, counts, err,
                            "SELECT sum(status = 'done'), sum(status = 'failed'),"
                            " sum(status = 'missing'), sum(status = 'impossible')"
                            " FROM (SELECT DISTINCT point, status FROM all_points WHERE %s)",
                            among);
}

json_t *hl_json_sweep(int64_t to_run, int64_t ran, uint64_t job, const hl_point_counts *counts,
                      json_t *rows)
{
    json_t *result = json_object();
    HL_SET_FIELDS(result, SWEEP);
    return result;
}

json_t *hl_json_merge(int64_t files, int64_t gained, const hl_point_counts *counts, json_t *rows)
{
    json_t *result = json_object();
    HL_SET_FIELDS(result, MERGE);
    return result;
}

json_t *hl_json_pareto(const hl_comparison *comparison, const hl_comparison_request *axes,
                       bool complete, const json_t *rows)
{
    json_t *result = json_object(), *front = json_array();
    for (size_t i = 0; i < comparison->points.count; i++)
        if (comparison->points.items[i].on_front)
            json_array_append(front, json_array_get(rows, comparison->points.items[i].item));
    HL_SET_FIELDS(result, PARETO);
    return result;
}

json_t *hl_json_tuning(const hl_tuning *tuning, bool met, bool complete, json_t *rows)
{
    json_t *result = json_object();
    HL_SET_FIELDS(result, TUNING);
    return result;
}
