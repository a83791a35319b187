/*
 * A hash table of 64-bit values that grows only up to a limit. After that, a new key takes the
 * place of a neighbour with a small value, so the keys with the greatest values stay.
 */
#ifndef HL_MODELS_LOOPS_CAPPED_TABLE_H
#define HL_MODELS_LOOPS_CAPPED_TABLE_H

#include "common/index.h"

enum {
    HL_CAPPED_TABLE_SLOTS = 1 << 14,
    HL_CAPPED_TABLE_REACH = 16, /* a key lies within so many slots of its home */
};

typedef struct hl_capped_slot {
    uint64_t key;
    uint64_t value; /* 0 marks a free slot */
} hl_capped_slot;

/* Zeroed, it is empty. free(slots) releases it. */
typedef struct hl_capped_table {
    hl_capped_slot *slots;
    uint32_t size, used;
    bool has_evicted;
} hl_capped_table;

/* For hl_capped_table_get only: adds a key that is not in the table. */
hl_capped_slot *hl_capped_table_add(hl_capped_table *table, uint64_t key, uint64_t *evicted);

/* A hash of the key. Its low bits give the key's home: the slot at which a search starts. */
static inline uint32_t hl_capped_table_home(uint64_t key)
{
    return (uint32_t)(key * 0x9e3779b97f4a7c15U >> 40);
}

/*
 * The key's slot. A new one has the value 0, which the caller must change; and if it took another
 * key's place, *evicted is set to that key's value. NULL when memory runs out.
 */
static inline hl_capped_slot *hl_capped_table_get(hl_capped_table *table, uint64_t key,
                                                  uint64_t *evicted)
{
    uint32_t home = hl_capped_table_home(key);
    for (uint32_t i = 0; table->size && i < HL_CAPPED_TABLE_REACH; i++) {
        hl_capped_slot *slot = &table->slots[(home + i) & (table->size - 1)];
        if (!slot->value)
            break;
        if (slot->key == key)
            return slot;
    }
    return hl_capped_table_add(table, key, evicted);
}

#endif
