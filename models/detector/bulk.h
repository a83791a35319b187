/*
 * Counts many numbered paths at once, in a table that counts by ones and that nobody watches. It
 * does what table.c would, but leaves overflow and ageing to that.
 */
#ifndef HL_MODELS_DETECTOR_BULK_H
#define HL_MODELS_DETECTOR_BULK_H

#include "models/detector/entry_map.h"
#include "models/policy/policy.h"

/* The parts of a table that it works on. */
typedef struct hl_bulk_table {
    hl_entry *entries;
    const hl_entry_map *map;
    hl_scaler *scaler;
    const hl_policy *policy; /* with a `count` */
    uint32_t way_count;
    uint64_t max_count;
} hl_bulk_table;

/*
 * Counts up to `most` paths of the numbering's batch, starting with `from`, and returns how many.
 * It stops before one that may overflow, or sooner.
 */
size_t hl_bulk_count(const hl_bulk_table *table, hl_key_numbering *numbering, size_t from,
                     size_t most);

#endif
