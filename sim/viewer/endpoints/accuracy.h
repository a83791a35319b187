/* One simulation of the detector, which the endpoints "accuracy" and "findings" share. */
#ifndef HL_SIM_VIEWER_ENDPOINTS_ACCURACY_H
#define HL_SIM_VIEWER_ENDPOINTS_ACCURACY_H

#include <jansson.h>

#include "sim/viewer/input.h"

/* Gives what hl_gather_detector finds in a trace, simulating at the first call. The input owns
 * *facts. */
hl_status hl_detector_facts_of(hl_viewer_input *input, json_t **facts, hl_error *err);

#endif
