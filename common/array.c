/* The untyped half of common/array.h. */
#include "common/array.h"

#include <stdlib.h>
#include <string.h>

bool hl_array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size)
{
    size_t grown = *capacity ? *capacity * 2 : 8;
    if (grown < needed)
        grown = needed;
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = reallocarray(items, grown, item_size);
    if (!items)
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return true;
}

bool hl_array_zero(void *items, size_t *count, size_t length, size_t item_size)
{
    memset((char *)items + *count * item_size, 0, (length - *count) * item_size);
    *count = length;
    return true;
}
