/* What can be compared: one trace, or all the processes of a run. */
#ifndef HL_SIM_VIEWER_SIDES_H
#define HL_SIM_VIEWER_SIDES_H

#include "sim/paths/diff.h"
#include "sim/viewer/viewer.h"

typedef struct hl_side {
    const hl_viewer_input *input;
    bool is_whole; /* it is all of the input's run, and the input is that run's busiest process */
} hl_side;

/* How links and requests name it: the input's number, as in "2", or else "all-2". */
hl_digits hl_side_name(hl_side side);

/* Reads such a name, which may be NULL. HL_MISUSE if the viewer has no such trace or run. */
hl_status hl_side_find(hl_side *side, const hl_viewer *viewer, const char *name, hl_error *err);

/*
 * The two to compare unless the reader chooses: the first two traces or runs, or else a run's
 * busiest process and the next, of the same program if possible. False if there are no two.
 */
bool hl_sides_suggest(hl_side sides[HL_SIDES], const hl_viewer *viewer);

#endif
