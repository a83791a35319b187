/* Compares two detectors' tables. */
#include "models/detector/detection.h"

hl_detection hl_detection_table(const hl_detection *detection)
{
    hl_detection table = *detection;
    if (detection->drained.table) {
        table.entries = detection->drained.table;
        table.entry_count = detection->drained.table_size;
    }
    return table;
}

uint64_t hl_detection_capacity(const hl_detection *detection)
{
    return hl_detection_table(detection).entry_count + detection->drained.records;
}

static bool same_entries(const hl_detection *a, const hl_detection *b, size_t *entry)
{
    for (*entry = 0; *entry < a->entry_count; ++*entry) {
        const hl_entry *ours = &a->entries[*entry], *theirs = &b->entries[*entry];
        if (ours->count != theirs->count)
            return false;
        if (ours->count && (a->scale != b->scale || !hl_key_equals(&ours->key, &theirs->key)))
            return false;
    }
    *entry = 0;
    return a->scale == b->scale;
}

bool hl_detection_agrees(const hl_detection *a, const hl_detection *b, size_t *entry)
{
    hl_detection ours = hl_detection_table(a), theirs = hl_detection_table(b);
    return same_entries(&ours, &theirs, entry) && a->drained.records == b->drained.records &&
           a->drained.digest == b->drained.digest;
}
