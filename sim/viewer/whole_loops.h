/* The loops of a whole trace, which all the endpoints share. */
#ifndef HL_SIM_VIEWER_WHOLE_LOOPS_H
#define HL_SIM_VIEWER_WHOLE_LOOPS_H

#include "sim/paths/loop_profile.h"
#include "sim/viewer/input.h"

/* Gives at least their nesting, reading the trace at the first call. The input owns *out. */
hl_status hl_whole_loops_of(hl_viewer_input *input, const hl_loop_profile **out, hl_error *err);

/* The same loops, with all their figures, which take one more reading. */
hl_status hl_whole_loops_with_figures(hl_viewer_input *input, const hl_loop_profile **out,
                                      hl_error *err);

#endif
