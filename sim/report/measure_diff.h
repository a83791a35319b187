/* How the measures of two runs are compared and judged. docs/commands/diff.md defines the keys. */
#ifndef HL_SIM_REPORT_MEASURE_DIFF_H
#define HL_SIM_REPORT_MEASURE_DIFF_H

#include "sim/paths/measure_pairs.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"

/* What a limit is for. */
typedef enum hl_limit_scope {
    HL_WHOLE_RUN,
    HL_EACH_FUNCTION,
    HL_EACH_LOOP,
    HL_LIMIT_SCOPES
} hl_limit_scope;

typedef struct hl_measure_limit {
    bool is_set;
    double percent; /* that it may grow by */
    uint64_t over;  /* how many grew by more; set by hl_json_add_measure_diff */
} hl_measure_limit;

/* Set the limits, and zero the rest. */
typedef struct hl_measure_diff {
    hl_measure_limit limits[HL_LIMIT_SCOPES][HL_MEASURE_COUNT];
    uint64_t totals[HL_SIDES][HL_MEASURE_COUNT];
    json_t *rows[HL_LIMIT_SCOPES]; /* of the functions and the loops that changed */
} hl_measure_diff;

extern const hl_fields hl_measure_total_fields, hl_changed_function_fields, hl_changed_loop_fields,
    hl_measure_diff_fields;

/* Adds one program. The measures of a side that lacks it are zeroed. */
hl_status hl_measure_diff_add(hl_measure_diff *diff, hl_program_pair program,
                              const hl_measures sides[HL_SIDES], hl_error *err);

/*
 * Judges the limits, and adds `measures`, `functions` and `loops` to a result. Each list has its
 * `top` rows, or all for 0, and any that are over a limit. A row that holds less than `min_share`
 * percent of the later run never is.
 */
void hl_json_add_measure_diff(json_t *result, hl_measure_diff *diff, uint64_t top,
                              double min_share);

/* A measure of a row, on one side. */
uint64_t hl_json_measure_at(const json_t *row, hl_measure measure, int side);

void hl_measure_diff_free(hl_measure_diff *diff);

#endif
