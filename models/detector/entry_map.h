/*
 * Which entry of one table holds each numbered key. The table searches for a key once, when it is
 * new. From then on a look-up is an array access, and admissions keep the map right.
 */
#ifndef HL_MODELS_DETECTOR_ENTRY_MAP_H
#define HL_MODELS_DETECTOR_ENTRY_MAP_H

#include "models/detector/key_numbering.h"

enum {
    HL_KEY_ABSENT = HL_NUMBERING_MAX_ENTRIES /* the place of a key that the table lacks */
};

/* Zeroed, it is empty. */
typedef struct hl_entry_map {
    HL_ARRAY(hl_entry_place) place_of_key; /* by number */
    HL_ARRAY(uint32_t) key_at_place;       /* a number, or 0 if its key has none */
    const hl_entry_place *ways_of_key;     /* see hl_key_numbering_places */
    uint64_t generation;                   /* of the numbering */
} hl_entry_map;

/* Learns the keys that are new in the numbering's latest batch. False when memory runs out. */
bool hl_entry_map_update(hl_entry_map *map, hl_key_numbering *numbering, const hl_config *config,
                         const hl_entry *entries);

/* Records that the key with this number is at that place, and that any key before it has left. */
static inline void hl_entry_map_put(const hl_entry_map *map, uint32_t number, size_t place)
{
    map->place_of_key.items[map->key_at_place.items[place]] = HL_KEY_ABSENT;
    map->place_of_key.items[number] = (hl_entry_place)place;
    map->key_at_place.items[place] = number;
}

/* Frees what it holds, but not the struct itself. */
void hl_entry_map_free(hl_entry_map *map);

#endif
