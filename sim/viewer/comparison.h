/* Reads the two sides of a comparison in turns, and keeps the latest few, so filters are quick. */
#ifndef HL_SIM_VIEWER_COMPARISON_H
#define HL_SIM_VIEWER_COMPARISON_H

#include "sim/report/run_diff.h"
#include "sim/viewer/endpoint.h"
#include "sim/viewer/sides.h"

/*
 * Takes a turn, as hl_resumable_run does. Sets *diff to the two sides, read and measured, which
 * last until the next call; or else to NULL, and *done to the progress.
 */
hl_status hl_comparison_of(const hl_api_request *request, const hl_side sides[HL_SIDES],
                           hl_run_diff **diff, double *done, hl_error *err);

/* Frees those that are kept, for a caller that will not ask for them again. */
void hl_comparisons_forget(hl_viewer *viewer);

#endif
