/* The cold half of common/numbering.h. */
#include "common/numbering.h"

#include <stdlib.h>

bool hl_numbering_add(hl_numbering *numbering, hl_triple key, uint32_t *number)
{
    *number = (uint32_t)numbering->keys.count;
    return hl_array_reserve(&numbering->keys, 1) &&
           hl_index_add(&numbering->index, hl_triple_hash(key), *number) &&
           hl_array_push(&numbering->keys, key);
}

void hl_numbering_free(hl_numbering *numbering)
{
    free(numbering->keys.items);
    hl_index_free(&numbering->index);
    *numbering = (hl_numbering){0};
}
