/* The set-associative table that counts paths. It knows nothing of branches or of cycles. */
#ifndef HL_MODELS_DETECTOR_TABLE_H
#define HL_MODELS_DETECTOR_TABLE_H

#include "models/detector/detection.h"
#include "models/detector/former.h"

typedef struct hl_table hl_table;

hl_status hl_table_create(hl_table **out, const hl_config *config, hl_error *err);

/*
 * Counts paths in order and returns how many. Halving takes time, so it stops after a path that
 * made the counters halve, and *halvings says how often they did.
 */
size_t hl_table_count(hl_table *table, const hl_finished *paths, size_t count, unsigned *halvings);

/* Fills in the entries and the scale. */
void hl_table_read(const hl_table *table, hl_detection *detection);

void hl_table_free(hl_table *table); /* accepts NULL */

#endif
