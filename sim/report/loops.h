/* How loops are described. docs/commands/loops.md defines every key. */
#ifndef HL_SIM_REPORT_LOOPS_H
#define HL_SIM_REPORT_LOOPS_H

#include "sim/paths/hot_paths.h"
#include "sim/paths/loop_profile.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"

/* The screen has too little room for all of a loop's figures in one table. */
enum {
    HL_LOOP_SCREEN_MAIN = 1,
    HL_LOOP_SCREEN_DETAILS = 2,
};

extern const hl_fields hl_loop_fields, hl_trip_bucket_fields, hl_iteration_fields;

/* A new row for one of a loop's iterations. */
json_t *hl_json_iteration(const hl_loop *loop, const hl_iteration *iteration);

/* A new array of such rows for its `top` commonest; `top` is at most HL_COMMONEST. */
json_t *hl_json_commonest(const hl_loops *loops, const hl_loop *loop, size_t top);

/* A new row for one loop of a finished profile. */
json_t *hl_json_loop(const hl_loop_profile *found, const hl_loop *loop, hl_symbols *symbols);

/*
 * A new object with the totals, and under `loops` the `top` heaviest that pass the filter, or all
 * for 0. Loops that only wait come last.
 */
json_t *hl_json_loops(const hl_loop_profile *found, const hl_code_filter *filter, uint64_t top,
                      hl_symbols *symbols);

/* Joins an array of those, one for each program of a run, into a new one for the whole run. */
json_t *hl_json_join_loops(const json_t *results, uint64_t top);

#endif
