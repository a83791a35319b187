/* A trace's loops and paths, which the endpoints "loops" and "loop" share. */
#ifndef HL_SIM_VIEWER_ENDPOINTS_LOOPS_H
#define HL_SIM_VIEWER_ENDPOINTS_LOOPS_H

#include "sim/paths/hot_paths.h"
#include "sim/paths/loop_profile.h"
#include "sim/viewer/input.h"

typedef struct hl_trace_loops {
    const hl_loop_profile *loops; /* these two are the overview's */
    const hl_profile *profile;
    hl_ranking ranking; /* all paths, by count */
} hl_trace_loops;

/* Gives the loops and paths of a trace, reading it at the first call. The input owns *out. */
hl_status hl_trace_loops_of(hl_viewer_input *input, const hl_trace_loops **out, hl_error *err);

/* The loop whose head is there; NULL if there is none. */
const hl_loop *hl_trace_loops_at(const hl_trace_loops *all, uint64_t head);

#endif
