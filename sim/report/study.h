/*
 * How the results of sweep, merge, pareto and tune are described. Their rows have the columns of
 * the database's views, which docs/database.md defines. Each function here gives a new object that
 * shares the array of rows with its caller.
 */
#ifndef HL_SIM_REPORT_STUDY_H
#define HL_SIM_REPORT_STUDY_H

#include "sim/report/values.h"
#include "sim/study/comparison.h"
#include "sim/study/tune.h"

/* How many points there are of each status. */
typedef struct hl_point_counts {
    int64_t done, failed, missing, impossible;
} hl_point_counts;

/* Counts the points that meet `among`, a condition in SQL on the view all_points. */
hl_status hl_count_points(hl_database *db, hl_point_counts *counts, const char *among,
                          hl_error *err);

/* `job` is Slurm's number for it, or 0 if none was submitted. */
json_t *hl_json_sweep(int64_t to_run, int64_t ran, uint64_t job, const hl_point_counts *counts,
                      json_t *rows);

/* `gained` points came from `files` files, and `rows` are those that are missing or have failed. */
json_t *hl_json_merge(int64_t files, int64_t gained, const hl_point_counts *counts, json_t *rows);

/* `rows` are all those that the request's taker saw; the result has those on a front. */
json_t *hl_json_pareto(const hl_comparison *comparison, const hl_comparison_request *axes,
                       bool complete, const json_t *rows);

/* `rows` are the best configuration's, one for each trace. */
json_t *hl_json_tuning(const hl_tuning *tuning, bool met, bool complete, json_t *rows);

#endif
