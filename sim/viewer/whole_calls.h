/* The call tree of a whole trace, which a report's findings and statistics share. */
#ifndef HL_SIM_VIEWER_WHOLE_CALLS_H
#define HL_SIM_VIEWER_WHOLE_CALLS_H

#include "sim/paths/calls.h"
#include "sim/viewer/input.h"

typedef struct hl_whole_calls {
    hl_calls *calls;
    const hl_call_tree *tree;
} hl_whole_calls;

/* Reads the trace at the first call. The input owns *out. */
hl_status hl_whole_calls_of(hl_viewer_input *input, const hl_whole_calls **out, hl_error *err);

#endif
