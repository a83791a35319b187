/*
 * A flow's keys, numbered. A flow repeats few keys, so a table that goes by the roll hashes and
 * searches for each just once, and from then on follows its comings and goings. Numbering costs
 * more than one table saves; it pays when several take the same flow, each in its turn.
 */
#ifndef HL_MODELS_DETECTOR_ROLL_H
#define HL_MODELS_DETECTOR_ROLL_H

#include "models/detector/detection.h"
#include "models/detector/front_end.h"

enum {
    HL_ROLL_MAX_WAYS = 16
};

/* Zeroed, it is empty. */
typedef struct hl_roll {
    const hl_finished *paths;
    HL_ARRAY(uint32_t) numbers; /* by path */
    HL_ARRAY(uint64_t) times;   /* by path: hl_flow_time */
    HL_ARRAY(hl_key) keys;      /* by number, as the tables store them */
    hl_index index;

    /* The notes of the table whose turn it is. */
    HL_ARRAY(hl_entry *)
    homes; /* by number: the key's entry, &nowhere, or NULL until it is sought */
    HL_ARRAY(hl_entry *) ways;  /* by number and way, once it has been sought */
    HL_ARRAY(uint32_t) holders; /* by entry: a number, which is its key's if `homes` agrees */
    hl_entry nowhere;
} hl_roll;

/* Starts anew with this flow, for tables with these `key_bits`. False when memory runs out. */
bool hl_roll_take(hl_roll *roll, const hl_flow *flow, const hl_shortener *shortener,
                  unsigned key_bits);

/* Forgets the notes, and makes room for those of another table. False when memory runs out. */
bool hl_roll_turn_to(hl_roll *roll, size_t entries, size_t ways);

/* Notes that the key with this number is now in `entries[place]`, and any other is not. */
static inline void hl_roll_move_in(hl_roll *roll, uint32_t number, hl_entry *entries, size_t place)
{
    uint32_t *holder = &roll->holders.items[place];
    hl_entry **former = &roll->homes.items[*holder];
    *former = *former == &entries[place] ? &roll->nowhere : *former;
    *holder = number;
    roll->homes.items[number] = &entries[place];
}

void hl_roll_free(hl_roll *roll);

#endif
