/*
 * A flow's keys, numbered. A flow repeats few keys, so a table that goes by the roll hashes and
 * searches for each just once, and from then on follows its comings and goings. Numbering costs
 * more than one table saves; it pays when several take the same flow, each in its turn.
 */
#ifndef HL_MODELS_DETECTOR_KEY_NUMBERING_H
#define HL_MODELS_DETECTOR_KEY_NUMBERING_H

#include "models/detector/detection.h"
#include "models/detector/front_end.h"

enum {
    HL_NUMBERING_MAX_WAYS = 16
};

/* Zeroed, it is empty. */
typedef struct hl_key_numbering {
    const hl_finished_path *paths;
    HL_ARRAY(uint32_t) numbers;  /* by path */
    HL_ARRAY(uint64_t) ended_at; /* by path: hl_path_batch_ended_at */
    HL_ARRAY(hl_key) keys;       /* by number, as the tables store them */
    hl_index index;

    /* The notes of the table whose turn it is. */
    HL_ARRAY(hl_entry *)
    entry_of_key; /* by number: the key's entry, &nowhere, or NULL until it is sought */
    HL_ARRAY(hl_entry *) ways_of_key; /* by number and way, once it has been sought */
    HL_ARRAY(uint32_t) key_of_entry;  /* by entry: a number, which is its key's if `homes` agrees */
    hl_entry absent;
} hl_key_numbering;

/* Starts anew with this flow, for tables with these `key_bits`. False when memory runs out. */
bool hl_key_numbering_build(hl_key_numbering *numbering, const hl_path_batch *finished,
                            const hl_shortener *shortener, unsigned key_bits);

/* Forgets the notes, and makes room for those of another table. False when memory runs out. */
bool hl_key_numbering_begin_table(hl_key_numbering *numbering, size_t entries, size_t ways);

/* Notes that the key with this number is now in `entries[place]`, and any other is not. */
static inline void hl_key_numbering_place(hl_key_numbering *numbering, uint32_t number,
                                          hl_entry *entries, size_t place)
{
    uint32_t *occupant = &numbering->key_of_entry.items[place];
    hl_entry **previous = &numbering->entry_of_key.items[*occupant];
    *previous = *previous == &entries[place] ? &numbering->absent : *previous;
    *occupant = number;
    numbering->entry_of_key.items[number] = &entries[place];
}

void hl_key_numbering_free(hl_key_numbering *numbering);

#endif
