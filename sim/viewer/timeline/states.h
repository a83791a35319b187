/*
 * The charts of a run of threads, in the shapes of chart.h. Their keys are the thread states, and
 * their rows go by hl_row_id.
 */
#ifndef HL_SIM_VIEWER_TIMELINE_STATES_H
#define HL_SIM_VIEWER_TIMELINE_STATES_H

#include <jansson.h>

#include "sim/paths/hot_paths.h"
#include "sim/threads/names.h"
#include "sim/viewer/timeline/time_grid.h"

typedef struct hl_states_options {
    hl_time_grid grid;
    const bool *rows;    /* as in hl_selection */
    hl_code_filter code; /* hides all but the waits whose site passes */
    size_t most_waits;   /* if there are no more, each is listed; else they are summed in columns */
    size_t most_arrows;  /* if there are more, they are thinned out evenly */
    uint64_t from, to;   /* the range in view, which the shares are of */
    bool with_runtime;   /* the shares count MPI's own threads too */
} hl_states_options;

/* Charts what each thread was doing, with arrows for what passed between them. The caller owns
 * *chart. */
hl_status hl_chart_states(hl_thread_run *run, const hl_states_options *options, json_t **chart,
                          hl_error *err);

#endif
