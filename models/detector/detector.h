/* The C model of the hot-path detector. docs/detector.md describes what it does. */
#ifndef HL_MODELS_DETECTOR_DETECTOR_H
#define HL_MODELS_DETECTOR_DETECTOR_H

#include "models/detector/detection.h"
#include "models/detector/observer.h"
#include "traces/format/batch.h"

typedef struct hl_detector hl_detector;

/* A detector with an empty table. The caller frees *out, which is NULL on failure. */
hl_status hl_detector_create(hl_detector **out, const hl_config *config, hl_error *err);

/* Whether the two have a front end, and the same one. */
bool hl_detector_can_share(const hl_config *a, const hl_config *b);

/*
 * Adds one more queue and table behind the same front end, so that a sweep forms paths only once.
 * Call it before any watch or batch, with a configuration for which hl_detector_can_share holds.
 * After a failure the detector can only be freed.
 */
hl_status hl_detector_attach(hl_detector *detector, const hl_config *config, hl_error *err);

/* From now on, tells the observer of the events in the front end and in the first table. */
void hl_detector_watch(hl_detector *detector, hl_observer observer);

/* The same for the first table and its queue's drops alone, which costs far less. */
void hl_detector_watch_table(hl_detector *detector, hl_observer observer);

/* Runs the trace's next batch through every table. Fails only when memory runs out. */
hl_status hl_detector_add(hl_detector *detector, const hl_batch *batch, hl_error *err);

/*
 * The first table as it would come to rest. Reading does not disturb the run. The entries belong to
 * the detector, and change with the next batch.
 */
hl_detection hl_detector_read(const hl_detector *detector);

/* The same for table number `which`: 0 for the first, and then in the order of attaching. */
hl_detection hl_detector_read_table(const hl_detector *detector, size_t which);

/* How many branches never reached the former. Every table's `dropped` includes them. */
uint64_t hl_detector_lost(const hl_detector *detector);

void hl_detector_free(hl_detector *detector); /* accepts NULL */

#endif
