/* Open addressing. No slot is ever freed, so a search may stop at the first that is free. */
#include "models/loops/capped_table.h"

#include <stdlib.h>

/* A free slot within reach of the key's home, or else the one with the least value. */
static hl_capped_slot *place_for(const hl_capped_table *table, uint64_t key)
{
    uint32_t home = hl_capped_table_home(key);
    hl_capped_slot *least = &table->slots[home & (table->size - 1)];
    for (uint32_t i = 1; least->value && i < HL_CAPPED_TABLE_REACH; i++) {
        hl_capped_slot *slot = &table->slots[(home + i) & (table->size - 1)];
        least = slot->value < least->value ? slot : least;
    }
    return least;
}

/* Doubling keeps keys within reach if they are moved in order, from the start of a cluster. */
static bool grow(hl_capped_table *table)
{
    hl_capped_table grown = {.size = table->size ? 2 * table->size : 4, .used = table->used};
    grown.slots = calloc(grown.size, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    uint32_t start = 0;
    while (start < table->size && table->slots[start].value)
        start++;
    for (uint32_t i = 0; i < table->size; i++) {
        hl_capped_slot slot = table->slots[(start + i) & (table->size - 1)];
        if (slot.value)
            *place_for(&grown, slot.key) = slot;
    }
    free(table->slots);
    *table = grown;
    return true;
}

hl_capped_slot *hl_capped_table_add(hl_capped_table *table, uint64_t key, uint64_t *evicted)
{
    while (table->size < HL_CAPPED_TABLE_SLOTS &&
           (2 * table->used >= table->size || place_for(table, key)->value))
        if (!grow(table))
            return NULL;
    hl_capped_slot *slot = place_for(table, key);
    if (slot->value)
        *evicted = slot->value;
    table->has_evicted |= slot->value != 0;
    table->used += !slot->value;
    *slot = (hl_capped_slot){key, 0};
    return slot;
}
