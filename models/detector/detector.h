/* The C model of the hot-path detector. docs/detector.md describes what it does. */
#ifndef HL_MODELS_DETECTOR_DETECTOR_H
#define HL_MODELS_DETECTOR_DETECTOR_H

#include "models/detector/detection.h"
#include "models/detector/observer.h"
#include "traces/format/batch.h"

typedef struct hl_detector hl_detector;

hl_status hl_detector_create(hl_detector **out, const hl_config *config, hl_error *err);

/*
 * Before the first batch: puts one more queue and table behind the same front, which is how sweeps
 * come cheap. hl_config_same_front_end must hold.
 */
hl_status hl_detector_attach(hl_detector *detector, const hl_config *config, hl_error *err);

/* The observer sees the front and the first table. */
void hl_detector_watch(hl_detector *detector, hl_observer observer);

/* It sees the first table alone, drops included, which costs far less. */
void hl_detector_watch_table(hl_detector *detector, hl_observer observer);

hl_status hl_detector_add(hl_detector *detector, const hl_batch *batch, hl_error *err);

/* Of the first table, or an attached one. Valid until the next batch, which it does not disturb. */
hl_detection hl_detector_read(const hl_detector *detector);
hl_detection hl_detector_read_table(const hl_detector *detector, size_t which);

void hl_detector_free(hl_detector *detector); /* accepts NULL */

#endif
