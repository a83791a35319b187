/* Gives each distinct key of three words a number: 0, 1, 2, ... Zeroed, it is empty. */
#ifndef HL_COMMON_NUMBERING_H
#define HL_COMMON_NUMBERING_H

#include "common/array.h"
#include "common/index.h"

typedef struct hl_triple {
    uint64_t a, b, c;
} hl_triple;

typedef struct hl_numbering {
    HL_ARRAY(hl_triple) keys; /* by number */
    hl_index index;
} hl_numbering;

/* The hash under which a key is indexed. */
static inline uint64_t hl_triple_hash(hl_triple key)
{
    return hl_hash(hl_hash(hl_hash(0, key.a), key.b), key.c);
}

/* Gives the key's number. False if it has none, and *number then means nothing. */
static inline bool hl_numbering_find(const hl_numbering *numbering, hl_triple key, uint32_t *number)
{
    for (hl_probe probe = hl_index_probe(&numbering->index, hl_triple_hash(key));
         hl_probe_next(&probe, number);) {
        const hl_triple *known = &numbering->keys.items[*number];
        if (known->a == key.a && known->b == key.b && known->c == key.c)
            return true;
    }
    return false;
}

/* Gives the next number to a key that has none yet. False when memory runs out. */
bool hl_numbering_add(hl_numbering *numbering, hl_triple key, uint32_t *number);

/* Finds the key or adds it. False when memory runs out. */
static inline bool hl_numbering_get(hl_numbering *numbering, hl_triple key, uint32_t *number)
{
    return hl_numbering_find(numbering, key, number) || hl_numbering_add(numbering, key, number);
}

/* Empties the numbering, and frees its memory. */
void hl_numbering_free(hl_numbering *numbering);

#endif
