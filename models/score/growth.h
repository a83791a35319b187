/* What a table gained between two readings: how software would leave a warm-up out. */
#ifndef HL_MODELS_SCORE_GROWTH_H
#define HL_MODELS_SCORE_GROWTH_H

#include "common/array.h"
#include "models/detector/detection.h"

/* Entries whose counts are estimates. Zeroed, it is empty; free(items) releases it. */
typedef HL_ARRAY(hl_entry) hl_reading;

hl_status hl_reading_take(hl_reading *reading, const hl_detection *detection, hl_error *err);

/* Makes `detection` into its growth since `earlier`. Its entries then lie in `room`. */
hl_status hl_reading_subtract(hl_detection *detection, const hl_reading *earlier, hl_reading *room,
                              hl_error *err);

#endif
