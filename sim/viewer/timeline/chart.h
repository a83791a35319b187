/*
 * Turns bins, branches and histories into the JSON that the timeline draws. Times are instructions
 * of all threads, from the start of the trace. On success, the caller owns *chart.
 */
#ifndef HL_SIM_VIEWER_TIMELINE_CHART_H
#define HL_SIM_VIEWER_TIMELINE_CHART_H

#include "sim/viewer/timeline/bins.h"
#include "sim/viewer/timeline/branch_list.h"
#include "sim/viewer/timeline/history.h"
#include "sim/viewer/timeline/legend.h"

/* Sums bins into the columns of `grid`. Each column must be whole bins, or lie past the last bin.
 */
hl_status hl_chart_bins(const hl_bins *bins, hl_time_grid grid, const hl_chart_style *style,
                        json_t **chart, hl_error *err);

/* Makes a span of each branch. */
hl_status hl_chart_branches(const hl_branch_list *listed, const hl_chart_style *style,
                            json_t **chart, hl_error *err);

/* Describes the detector's table at the end of each column. */
hl_status hl_chart_history(const hl_history *history, const hl_namer *namer, json_t **chart,
                           hl_error *err);

/* A new chart with `from`, `step` and `columns`. */
json_t *hl_chart_start(hl_time_grid grid);

#endif
