/* How loops are described. docs/commands/loops.md defines every key. */
#ifndef HL_SIM_REPORT_LOOPS_H
#define HL_SIM_REPORT_LOOPS_H

#include "sim/paths/hot_paths.h"
#include "sim/paths/loop_profile.h"
#include "sim/report/values.h"

json_t *hl_json_loop(const hl_loop_profile *found, const hl_loop *loop, hl_symbols *symbols);

/* The totals, and under `loops` the `top` heaviest that pass the filter; 0 is all. */
json_t *hl_json_loops(const hl_loop_profile *found, const hl_code_filter *filter, uint64_t top,
                      hl_symbols *symbols);

#endif
