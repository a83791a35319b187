/* One simulation of the detector, which the topics "accuracy" and "findings" share. */
#ifndef HL_SIM_VIEWER_TOPICS_ACCURACY_H
#define HL_SIM_VIEWER_TOPICS_ACCURACY_H

#include <jansson.h>

#include "sim/viewer/input.h"

/* What hl_gather_detector finds in the trace. The facts live as long as the input. */
hl_status hl_detector_facts_of(hl_viewer_input *input, json_t **facts, hl_error *err);

#endif
