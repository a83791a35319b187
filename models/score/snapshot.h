/* A copy of a table, to subtract from it later: how software would leave a warm-up out. */
#ifndef HL_MODELS_SCORE_SNAPSHOT_H
#define HL_MODELS_SCORE_SNAPSHOT_H

#include "common/array.h"
#include "models/detector/detection.h"

/* The entries in use, by key, with estimates for counts. Zeroed, it is empty. Free its `items`. */
typedef HL_ARRAY(hl_entry) hl_table_snapshot;

/* Replaces the snapshot's contents with a copy of the table. Fails only when memory runs out. */
hl_status hl_table_snapshot_take(hl_table_snapshot *snapshot, const hl_detection *detection,
                                 hl_error *err);

/*
 * Changes `detection` to what each key has gained since `earlier`, and never less than 0. The
 * detector's table is left alone: the new entries lie in `storage`, whose items the caller frees.
 */
hl_status hl_table_snapshot_subtract(hl_detection *detection, const hl_table_snapshot *earlier,
                                     hl_table_snapshot *storage, hl_error *err);

#endif
