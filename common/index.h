/*
 * A hash index over items that the caller keeps in an array. It stores only hashes and item
 * numbers, so the caller compares the candidates:
 *
 *     uint32_t item;
 *     for (hl_probe probe = hl_index_probe(&index, hash); hl_probe_next(&probe, &item);)
 *         if (same(&items[item], key))
 *             return item;
 *
 * A zeroed index is empty.
 */
#ifndef HL_COMMON_INDEX_H
#define HL_COMMON_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Folds one more word into a hash. */
static inline uint64_t hl_hash(uint64_t hash, uint64_t word)
{
    uint64_t mixed = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return mixed ^ mixed >> 29;
}

typedef struct hl_index_slot {
    uint32_t tag;  /* the hash's upper half */
    uint32_t item; /* plus one; 0 marks a free slot */
} hl_index_slot;

typedef struct hl_index {
    hl_index_slot *slots;
    uint32_t mask, count;
} hl_index;

typedef struct hl_probe {
    const hl_index *index;
    uint32_t tag, at;
} hl_probe;

/* Begins a search for the items with this hash. Add nothing to the index during it. */
static inline hl_probe hl_index_probe(const hl_index *index, uint64_t hash)
{
    uint32_t tag = (uint32_t)(hash >> 32);
    return (hl_probe){index, tag, tag};
}

/* Gives the number of the next item that may match. False when there are no more. */
static inline bool hl_probe_next(hl_probe *probe, uint32_t *item)
{
    while (probe->index->slots) {
        hl_index_slot slot = probe->index->slots[probe->at++ & probe->index->mask];
        if (!slot.item)
            break;
        if (slot.tag == probe->tag) {
            *item = slot.item - 1;
            return true;
        }
    }
    return false;
}

/* Files an item's number under its hash. False when memory runs out, or past 2^30 items. */
bool hl_index_add(hl_index *index, uint64_t hash, size_t item);

/* Empties the index, and keeps its memory. */
void hl_index_clear(hl_index *index);

/* Empties the index, and frees its memory. */
void hl_index_free(hl_index *index);

#endif
