/* What sweep, merge and tune share. */
#ifndef HL_SIM_CLI_SUPPORT_SWEEP_H
#define HL_SIM_CLI_SUPPORT_SWEEP_H

#include "sim/cli/support/sql_rows.h"
#include "sim/report/study.h"
#include "sim/study/sweep_runner.h"
#include "sim/study/trace_file.h"

/* Takes a number of cores, from 1 to 1024. */
hl_status cli_take_jobs(void *unsigned_target, const char *text, hl_error *err);

/*
 * Adds one process of the run that `path` stands for; or warns and leaves it out, if the list has
 * it already. `process` is the value of --process, or NULL.
 */
hl_status cli_add_trace(hl_trace_files *traces, const char *path, const char *process,
                        const hl_setup *setup, hl_error *err);

/*
 * Says which points are impossible, which failed, and what might mislead in the others. `among` is
 * a condition in SQL on the view all_points.
 */
hl_status cli_remark_on_points(hl_database *db, const char *among, hl_error *err);

#endif
