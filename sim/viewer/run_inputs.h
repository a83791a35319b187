/*
 * Makes an input of each process of a run, so that every endpoint can answer about any of them.
 * A build has hundreds, so all but the busiest are lazy: only the few that were used last are open.
 */
#ifndef HL_SIM_VIEWER_RUN_INPUTS_H
#define HL_SIM_VIEWER_RUN_INPUTS_H

#include "sim/viewer/viewer.h"

/*
 * Tells the input of that number that it is the busiest of the chosen processes, and adds any
 * others. Call it after hl_viewer_input_offer, and before any request. `chosen` must outlive the
 * viewer.
 */
hl_status hl_viewer_add_run(hl_viewer *viewer, size_t number, const hl_processes *chosen,
                            hl_error *err);

/* Opens the input if it is lazy, and closes another if too many are open. */
hl_status hl_viewer_use(hl_viewer *viewer, hl_viewer_input *input, hl_error *err);

/*
 * Opens for good the heaviest lazy inputs, as many as a report of so many bytes can show in some
 * detail, and drops the others. Call it before any request.
 */
hl_status hl_viewer_keep_heaviest(hl_viewer *viewer, size_t bytes, hl_error *err);

#endif
