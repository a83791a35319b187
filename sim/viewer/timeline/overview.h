/* What the timeline keeps of a whole trace. It is made when it is first needed. */
#ifndef HL_SIM_VIEWER_TIMELINE_OVERVIEW_H
#define HL_SIM_VIEWER_TIMELINE_OVERVIEW_H

#include "sim/paths/calls.h"
#include "sim/viewer/timeline/bins.h"
#include "sim/viewer/timeline/history.h"
#include "sim/viewer/timeline/legend.h"
#include "sim/viewer/whole_loops.h"

typedef struct hl_overview {
    hl_bins bins;
    const hl_loop_profile *loops; /* see whole_loops.h */
    hl_namer namer;

    /* For a report, the reading that fills the bins makes these too. Otherwise they are zeroed. */
    hl_calls *calls;
    const hl_call_tree *call_tree;
    hl_history history; /* of the input's `history_columns`, unless it needs a reading of its own */
} hl_overview;

/* Gives the overview of a trace, reading it at the first call. The input owns *overview. */
hl_status hl_overview_of(hl_viewer_input *input, const hl_overview **overview, hl_error *err);

#endif
