/*
 * The pictures of a trace, as the page takes them; sim/viewer/page/views/timeline/data.ts has their
 * shapes. Times are instructions of all threads, from the start of the trace.
 */
#ifndef HL_SIM_VIEWER_TIMELINE_CHART_H
#define HL_SIM_VIEWER_TIMELINE_CHART_H

#include "sim/viewer/timeline/bins.h"
#include "sim/viewer/timeline/closeup.h"
#include "sim/viewer/timeline/history.h"
#include "sim/viewer/timeline/legend.h"

/* The ruler's columns must be made of whole bins. They may reach past the last. */
hl_status hl_chart_bins(const hl_bins *bins, hl_ruler ruler, const hl_chart_style *style,
                        json_t **chart, hl_error *err);

hl_status hl_chart_closeup(const hl_closeup *closeup, const hl_chart_style *style, json_t **chart,
                           hl_error *err);

hl_status hl_chart_history(const hl_history *history, const hl_namer *namer, json_t **chart,
                           hl_error *err);

/* A new chart with `from`, `step` and `columns`. */
json_t *hl_chart_start(hl_ruler ruler);

#endif
