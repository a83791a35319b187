/* How a run of `detect` on SimPoint's intervals is described. docs/simpoint.md defines the keys. */
#ifndef HL_SIM_REPORT_WEIGHTED_H
#define HL_SIM_REPORT_WEIGHTED_H

#include "sim/engine/weighted_trial.h"
#include "sim/report/detect.h"

extern const hl_fields hl_simpoint_fields, hl_weighted_engine_fields;

/* A new object. `found` says what was run; its own trial is not used. */
json_t *hl_json_weighted(const hl_detect_run *found, const hl_weighted_trial *trial);

#endif
