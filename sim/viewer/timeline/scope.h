/* The range and the filters that the timeline's endpoints take, and the ranges that a report holds.
 */
#ifndef HL_SIM_VIEWER_TIMELINE_SCOPE_H
#define HL_SIM_VIEWER_TIMELINE_SCOPE_H

#include "sim/viewer/report_part.h"
#include "sim/viewer/timeline/legend.h"
#include "sim/viewer/timeline/time_grid.h"

enum {
    HL_CHART_COLUMNS = 1024,  /* at most; a chart has more than half as many, unless */
    HL_CHART_CELLS = 1 << 16, /* there would be more cells than this: then columns widen, */
    HL_FEWEST_COLUMNS = 16,   /* as far as this */
};

typedef struct hl_scope {
    uint64_t from, to; /* within the run, from < to unless the run is empty */
    uint64_t length;   /* of the run */
    hl_chart_filter filter;
} hl_scope;

/*
 * Reads and checks `from`, `to`, `thread`, `function`, `module` and `loop`, for a run of that
 * length. The scope's strings live as long as the request.
 */
hl_status hl_scope_read(hl_scope *scope, const hl_api_request *request, uint64_t length,
                        hl_error *err);

/* The same, for a request whose input is a trace. */
hl_status hl_scope_read_trace(hl_scope *scope, const hl_api_request *request, hl_error *err);

/* The window that --skip, --count and --thread would give for this scope. */
hl_window hl_scope_window(const hl_scope *scope);

/*
 * Embeds charts of the whole run, and then of ever more parts of it while there is room. There is
 * one of each part for each of `colours`, which end in NULL.
 */
hl_status hl_embed_charts(hl_report_part *part, uint64_t length, const char *const *colours,
                          hl_error *err);

/* Embeds a statistic of the whole run, of its quarters, and of up to 32 parts, as far as they fit.
 */
hl_status hl_embed_statistics(hl_report_part *part, uint64_t length, hl_error *err);

#endif
