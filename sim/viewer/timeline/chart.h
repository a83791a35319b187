/*
 * Turns bins, branches and histories into the JSON that the timeline draws. Times are instructions
 * of all threads, from the start of the trace. The caller owns *chart, which may be set even on
 * failure.
 */
#ifndef HL_SIM_VIEWER_TIMELINE_CHART_H
#define HL_SIM_VIEWER_TIMELINE_CHART_H

#include "sim/viewer/timeline/bins.h"
#include "sim/viewer/timeline/branch_list.h"
#include "sim/viewer/timeline/history.h"
#include "sim/viewer/timeline/shares.h"

/* The parts of a chart, which chart.c describes. It has cells or, when zoomed in, spans. */
typedef struct hl_chart {
    hl_time_grid grid;
    json_t *keys, *cells, *spans, *sites, *arrows; /* arrays; NULL for those that it lacks */
    size_t arrow_count;                            /* before they were thinned out */
    json_t *shares;                                /* of hl_json_shares */
} hl_chart;

extern const hl_fields hl_time_grid_fields;

/* Adds the grid's fields to an object. */
void hl_json_add_time_grid(json_t *object, hl_time_grid grid);

/* A new object, which takes over the chart's JSON. */
json_t *hl_json_chart(const hl_chart *chart);

/* Sums bins into the columns of `grid`. Each column must be whole bins, or lie past the last bin.
 */
hl_status hl_chart_bins(const hl_bins *bins, hl_time_grid grid, const hl_chart_style *style,
                        json_t **chart, hl_error *err);

/* How many cells that would make for all threads. False when memory runs out. */
bool hl_chart_count_cells(const hl_bins *bins, hl_time_grid grid, size_t *cells);

/* Makes a span of each branch. */
hl_status hl_chart_branches(const hl_branch_list *listed, hl_time_grid grid,
                            const hl_chart_style *style, json_t **chart, hl_error *err);

/* Describes the detector's table at the end of each column. */
hl_status hl_chart_history(const hl_history *history, const hl_namer *namer, json_t **chart,
                           hl_error *err);

#endif
