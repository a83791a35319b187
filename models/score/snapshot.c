/* Matches entries by key, since a path may have moved to another entry since the snapshot. */
#include "models/score/snapshot.h"

#include <stdlib.h>

static int by_key(const void *left, const void *right)
{
    const hl_key *a = &((const hl_entry *)left)->key, *b = &((const hl_entry *)right)->key;
    if (a->head != b->head)
        return a->head < b->head ? -1 : 1;
    if (a->signature != b->signature)
        return a->signature < b->signature ? -1 : 1;
    return a->folded - b->folded;
}

hl_status hl_table_snapshot_take(hl_table_snapshot *snapshot, const hl_detection *detection,
                                 hl_error *err)
{
    snapshot->count = 0;
    if (!hl_array_reserve(snapshot, detection->entry_count))
        return hl_fail_memory(err);
    for (size_t i = 0; i < detection->entry_count; i++)
        if (detection->entries[i].count)
            snapshot->items[snapshot->count++] = (hl_entry){
                .key = detection->entries[i].key, .count = hl_detection_estimate(detection, i)};
    if (snapshot->count)
        qsort(snapshot->items, snapshot->count, sizeof(hl_entry), by_key);
    return HL_OK;
}

hl_status hl_table_snapshot_subtract(hl_detection *detection, const hl_table_snapshot *earlier,
                                     hl_table_snapshot *storage, hl_error *err)
{
    if (!earlier->count)
        return HL_OK;
    if (!hl_array_extend(storage, detection->entry_count))
        return hl_fail_memory(err);
    for (size_t i = 0; i < detection->entry_count; i++) {
        hl_entry *entry = &storage->items[i];
        *entry = detection->entries[i];
        const hl_entry *old = bsearch(entry, earlier->items, earlier->count, sizeof *old, by_key);
        uint64_t now = hl_detection_estimate(detection, i), then = old ? old->count : 0;
        entry->count = now > then ? now - then : 0;
    }
    detection->entries = storage->items;
    detection->scale = 0;
    detection->unit = 1;
    return HL_OK;
}
