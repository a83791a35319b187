/* Open addressing with linear probing, kept at most half full. */
#include "common/index.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_SLOTS = 64,
    MAX_ITEMS = 1 << 30
};

static void place(hl_index *index, hl_index_slot slot)
{
    uint32_t at = slot.tag;
    while (index->slots[at & index->mask].item)
        at++;
    index->slots[at & index->mask] = slot;
    index->count++;
}

static bool grow(hl_index *index)
{
    size_t old_size = index->slots ? (size_t)index->mask + 1 : 0;
    size_t size = old_size ? old_size * 2 : FIRST_SLOTS;
    hl_index grown = {calloc(size, sizeof *grown.slots), (uint32_t)(size - 1), 0};
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < old_size; i++)
        if (index->slots[i].item)
            place(&grown, index->slots[i]);
    free(index->slots);
    *index = grown;
    return true;
}

bool hl_index_add(hl_index *index, uint64_t hash, size_t item)
{
    if (item >= MAX_ITEMS || index->count >= MAX_ITEMS)
        return false;
    if ((!index->slots || index->count > index->mask / 2) && !grow(index))
        return false;
    place(index, (hl_index_slot){(uint32_t)(hash >> 32), (uint32_t)item + 1});
    return true;
}

void hl_index_clear(hl_index *index)
{
    if (index->slots)
        memset(index->slots, 0, ((size_t)index->mask + 1) * sizeof *index->slots);
    index->count = 0;
}

void hl_index_free(hl_index *index)
{
    free(index->slots);
    *index = (hl_index){0};
}
