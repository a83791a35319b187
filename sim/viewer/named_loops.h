/* The heaviest loops beside those that the detector names, and how soon it does, as in `detect`. */
#ifndef HL_SIM_VIEWER_NAMED_LOOPS_H
#define HL_SIM_VIEWER_NAMED_LOOPS_H

#include "sim/engine/hot_rows.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"
#include "sim/viewer/input.h"

extern const hl_fields hl_naming_fields;

/* Starts zeroed rows, and gives the observer for the trial. The caller frees the rows. */
hl_observer hl_named_loops_watch(hl_hot_rows *rows, const hl_config *config);

/*
 * The trial is of the whole trace, has details, and was given `truth` and that observer. Its first
 * point is the input's detector. On success, the caller owns *out.
 */
hl_status hl_named_loops_describe(json_t **out, const hl_viewer_input *input, const hl_trial *trial,
                                  const hl_loop_truth *truth, hl_hot_rows *rows, hl_error *err);

#endif
