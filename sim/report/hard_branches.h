/* How the branches that are hard to predict are described. docs/commands/loops.md has the keys. */
#ifndef HL_SIM_REPORT_HARD_BRANCHES_H
#define HL_SIM_REPORT_HARD_BRANCHES_H

#include "sim/paths/code_filter.h"
#include "sim/paths/loop_profile.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"

extern const hl_fields hl_hard_branch_fields;

/*
 * Adds to a result the mispredictions of a finished profile that counted them, and under
 * `hard_branches` the `top` that missed most and pass the filter, or all for 0.
 */
hl_status hl_json_add_hard_branches(json_t *result, const hl_loop_profile *found,
                                    const hl_code_filter *filter, uint64_t top, hl_symbols *symbols,
                                    hl_error *err);

/* Completes those fields in `sum`, which hl_json_sum made of the results of a run's programs. */
void hl_json_join_hard_branches(json_t *sum, const json_t *results, uint64_t top);

#endif
