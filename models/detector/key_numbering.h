/*
 * Numbers the distinct keys of a trace's paths, so that tables need not search for every path.
 *
 * A trace repeats few keys: the paths A B A A C A get the numbers 1 2 1 1 3 1. Where each key may
 * go is worked out once for each shape of table. A table then finds a key's entry by its number
 * (entry_map.h).
 *
 * Numbering costs more than one table saves. It pays when several take the same paths.
 */
#ifndef HL_MODELS_DETECTOR_KEY_NUMBERING_H
#define HL_MODELS_DETECTOR_KEY_NUMBERING_H

#include "models/detector/front_end.h"
#include "models/detector/pick_sums.h"

/* An entry of a table, as set * ways + way. */
typedef uint16_t hl_entry_place;

enum {
    HL_NUMBERING_MAX_WAYS = 16, /* a table with more does without */
    HL_NUMBERING_MAX_ENTRIES = UINT16_MAX,
};

/* Where keys may go in the tables of one shape. */
typedef struct hl_key_placement {
    uint32_t hash, index_bits, ways;
    HL_ARRAY(hl_entry_place) places; /* by number and way */
} hl_key_placement;

/* Zeroed, it is empty. */
typedef struct hl_key_numbering {
    uint64_t generation;   /* rises when the numbers start afresh */
    HL_ARRAY(hl_key) keys; /* by number, as the tables store them; 0 is no key's number */
    hl_index index;
    HL_ARRAY(hl_key_placement) placements;

    /* Of the latest batch. */
    const hl_finished_path *paths;
    HL_ARRAY(uint32_t) numbers;  /* by path */
    HL_ARRAY(uint64_t) ended_at; /* by path: hl_path_batch_ended_at */
    hl_pick_sums sums;
} hl_key_numbering;

/*
 * Numbers the next batch, for tables with these `key_bits`, which must stay the same. The batch's
 * paths must stay where they are while the numbering is in use. False when memory runs out.
 */
bool hl_key_numbering_add(hl_key_numbering *numbering, const hl_path_batch *finished,
                          const hl_shortener *shortener, unsigned key_bits);

/* Forgets all numbers. Call it for a batch that the tables take without them. */
void hl_key_numbering_restart(hl_key_numbering *numbering);

/*
 * By number and way, the entries that the keys may take in such a table. Valid until the next
 * batch. NULL when memory runs out.
 */
const hl_entry_place *hl_key_numbering_places(hl_key_numbering *numbering, const hl_config *config);

/* Frees what it holds, but not the struct itself. */
void hl_key_numbering_free(hl_key_numbering *numbering);

#endif
