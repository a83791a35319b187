/* The C model of the hot-path detector. docs/detector.md describes what it does. */
#ifndef HL_MODELS_DETECTOR_DETECTOR_H
#define HL_MODELS_DETECTOR_DETECTOR_H

#include "models/detector/detection.h"
#include "traces/format/batch.h"

typedef struct hl_detector hl_detector;

hl_status hl_detector_create(hl_detector **out, const hl_config *config, hl_error *err);
hl_status hl_detector_add(hl_detector *detector, const hl_batch *batch, hl_error *err);

/* Valid until the next hl_detector_add. Reading does not disturb the run. */
hl_detection hl_detector_read(const hl_detector *detector);

void hl_detector_free(hl_detector *detector); /* accepts NULL */

#endif
