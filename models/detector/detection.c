/* Compares two detectors' tables. */
#include "models/detector/detection.h"

bool hl_detection_agrees(const hl_detection *a, const hl_detection *b, size_t *entry)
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
