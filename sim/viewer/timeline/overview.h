/* What the timeline keeps of a whole trace. It is made when it is first needed. */
#ifndef HL_SIM_VIEWER_TIMELINE_OVERVIEW_H
#define HL_SIM_VIEWER_TIMELINE_OVERVIEW_H

#include "sim/paths/loop_profile.h"
#include "sim/viewer/input.h"
#include "sim/viewer/timeline/bins.h"
#include "sim/viewer/timeline/legend.h"

typedef struct hl_overview {
    hl_bins bins;
    hl_loop_profile loops; /* only their nesting, until figures are asked for */
    bool has_figures;
    hl_namer namer;
} hl_overview;

/* Gives the overview of a trace, reading it at the first call. The input owns *overview. */
hl_status hl_overview_of(hl_viewer_input *input, const hl_overview **overview, hl_error *err);

/* The same, with all the loops' figures, which take one more reading. */
hl_status hl_overview_with_figures(hl_viewer_input *input, const hl_overview **overview,
                                   hl_error *err);

#endif
