/* What a table gained between two readings: how software would leave a warm-up out. */
#ifndef HL_MODELS_SCORE_SNAPSHOT_H
#define HL_MODELS_SCORE_SNAPSHOT_H

#include "common/array.h"
#include "models/detector/detection.h"

/* Entries whose counts are estimates. Zeroed, it is empty; free(items) releases it. */
typedef HL_ARRAY(hl_entry) hl_table_snapshot;

hl_status hl_table_snapshot_take(hl_table_snapshot *snapshot, const hl_detection *detection,
                                 hl_error *err);

/* Makes `detection` into its growth since `earlier`. Its entries then lie in `room`. */
hl_status hl_table_snapshot_subtract(hl_detection *detection, const hl_table_snapshot *earlier,
                                     hl_table_snapshot *storage, hl_error *err);

#endif
