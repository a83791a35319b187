/*
 * Numbers the distinct keys of a batch of paths, so that tables need not search for every path.
 *
 * A batch repeats few keys: the paths A B A A C A get the numbers 0 1 0 0 2 0. A table hashes and
 * searches for A only at the first 0, and records the entry that it found. From then on a look-up
 * is an array access, and admissions and evictions keep the record right.
 *
 * Numbering costs more than one table saves. It pays when several tables take the same batch, one
 * after another.
 */
#ifndef HL_MODELS_DETECTOR_KEY_NUMBERING_H
#define HL_MODELS_DETECTOR_KEY_NUMBERING_H

#include "models/detector/detection.h"
#include "models/detector/front_end.h"

enum {
    HL_NUMBERING_MAX_WAYS = 16 /* a table with more does without */
};

/* Zeroed, it is empty. */
typedef struct hl_key_numbering {
    const hl_finished_path *paths;
    HL_ARRAY(uint32_t) numbers;  /* by path */
    HL_ARRAY(uint64_t) ended_at; /* by path: hl_path_batch_ended_at */
    HL_ARRAY(hl_key) keys;       /* by number, as the tables store them */
    hl_index index;

    /* What is known of the current table. A key's entry is NULL until it has been looked up. */
    HL_ARRAY(hl_entry *) entry_of_key; /* by number */
    HL_ARRAY(hl_entry *) ways_of_key;  /* by number and way: the entries that it may take */
    HL_ARRAY(uint32_t) key_of_entry;   /* a number; stale unless entry_of_key agrees */
    hl_entry absent;                   /* its address is the entry of a key that the table lacks */
} hl_key_numbering;

/*
 * Numbers a new batch, for tables with these `key_bits`. The batch's paths must stay where they are
 * while the numbering is in use. False when memory runs out.
 */
bool hl_key_numbering_build(hl_key_numbering *numbering, const hl_path_batch *finished,
                            const hl_shortener *shortener, unsigned key_bits);

/*
 * Forgets what it knew of the previous table, and makes room for this one. False if out of memory.
 */
bool hl_key_numbering_begin_table(hl_key_numbering *numbering, size_t entries, size_t ways);

/*
 * Records that the key with this number is in `entries[place]`, and that any key before it has
 * left.
 */
static inline void hl_key_numbering_place(hl_key_numbering *numbering, uint32_t number,
                                          hl_entry *entries, size_t place)
{
    uint32_t *occupant = &numbering->key_of_entry.items[place];
    hl_entry **previous = &numbering->entry_of_key.items[*occupant];
    *previous = *previous == &entries[place] ? &numbering->absent : *previous;
    *occupant = number;
    numbering->entry_of_key.items[number] = &entries[place];
}

/* Frees what it holds, but not the struct itself. */
void hl_key_numbering_free(hl_key_numbering *numbering);

#endif
