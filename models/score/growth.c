/* Matches the entries of two readings by key, since a path may have moved in between. */
#include "models/score/growth.h"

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

hl_status hl_reading_take(hl_reading *reading, const hl_detection *detection, hl_error *err)
{
    reading->count = 0;
    if (!hl_array_reserve(reading, detection->entry_count))
        return hl_fail_memory(err);
    for (size_t i = 0; i < detection->entry_count; i++)
        if (detection->entries[i].count)
            reading->items[reading->count++] = (hl_entry){
                .key = detection->entries[i].key, .count = hl_detection_estimate(detection, i)};
    qsort(reading->items, reading->count, sizeof(hl_entry), by_key);
    return HL_OK;
}

hl_status hl_reading_subtract(hl_detection *detection, const hl_reading *earlier, hl_reading *room,
                              hl_error *err)
{
    if (!earlier->count)
        return HL_OK;
    if (!hl_array_extend(room, detection->entry_count))
        return hl_fail_memory(err);
    for (size_t i = 0; i < detection->entry_count; i++) {
        hl_entry *entry = &room->items[i];
        *entry = detection->entries[i];
        const hl_entry *old = bsearch(entry, earlier->items, earlier->count, sizeof *old, by_key);
        uint64_t now = hl_detection_estimate(detection, i), then = old ? old->count : 0;
        entry->count = now > then ? now - then : 0;
    }
    detection->entries = room->items;
    detection->scale = 0;
    detection->unit = 1;
    return HL_OK;
}
