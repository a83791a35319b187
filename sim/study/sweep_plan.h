/*
 * Turns a grid into rows of a database before anything runs, so that any file of a sweep knows
 * what is missing from it. Two temporary tables, each of (position, point), then guide the work:
 *
 *     wanted   every point that this command is about, the impossible ones too
 *     queue    those that it has to run, numbered from 1
 *
 * Both go trace by trace, and keep together the designs that one engine can run at once.
 */
#ifndef HL_SIM_STUDY_SWEEP_PLAN_H
#define HL_SIM_STUDY_SWEEP_PLAN_H

#include "sim/study/database.h"
#include "sim/study/grid.h"
#include "sim/study/trace_file.h"

/* For a WHERE clause on the views. */
#define HL_IS_WANTED "point IN (SELECT point FROM temp.wanted)"

/*
 * Adds a point for each design on each trace, unless the database has it, and makes those points
 * `wanted`. One transaction. Unless `ids` is NULL, it gets each design's id.
 */
hl_status hl_plan_grid(hl_database *db, const hl_grid *grid, const hl_trace_files *traces,
                       const hl_setup *setup, int64_t *ids, hl_error *err);

/* Makes `wanted` every point of this version, except those whose trace or engine was replaced. */
hl_status hl_plan_everything(hl_database *db, hl_error *err);

/* Part `number`, from 1, of `count`. Which points those are does not depend on what is done. */
typedef struct hl_shard {
    uint64_t number, count;
} hl_shard;

#define HL_WHOLE_SWEEP ((hl_shard){1, 1})

/* Makes `queue` the shard's wanted points that are missing or failed, and gives their number. */
hl_status hl_plan_queue(hl_database *db, hl_shard shard, int64_t *length, hl_error *err);

#endif
