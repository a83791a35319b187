/* The heaviest loops beside those that the detector names, and how soon it does, as in `detect`. */
#ifndef HL_SIM_VIEWER_NAMED_LOOPS_H
#define HL_SIM_VIEWER_NAMED_LOOPS_H

#include "sim/engine/trial.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"
#include "sim/viewer/input.h"

extern const hl_fields hl_naming_fields;

/*
 * The trial is of the whole trace, has details, and filled in `truth`. Its first point is the
 * input's detector, whose model runs once more, until every named loop has crossed the threshold.
 * On success, the caller owns *out.
 */
hl_status hl_named_loops_describe(json_t **out, const hl_viewer_input *input, const hl_trial *trial,
                                  const hl_loop_truth *truth, hl_error *err);

#endif
