/* One simulation of the detector, which the endpoints "accuracy" and "findings" share. */
#ifndef HL_SIM_VIEWER_ENDPOINTS_ACCURACY_H
#define HL_SIM_VIEWER_ENDPOINTS_ACCURACY_H

#include "sim/viewer/endpoint.h"

/*
 * Takes a turn at the simulation of the request's trace, as hl_resumable_run does. Once that has
 * ended, *facts has what hl_gather_detector found, which the input owns; until then it is NULL.
 */
hl_status hl_detector_facts_of(const hl_api_request *request, json_t **facts, double *done,
                               hl_error *err);

#endif
