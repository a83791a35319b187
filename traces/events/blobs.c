/* A program has few stacks and many events, so each copy can have an allocation of its own. */
#include "traces/events/blobs.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

bool hl_blobs_number(hl_blobs *blobs, const void *data, size_t size, uint32_t *number)
{
    *number = 0;
    if (!size)
        return true;
    uint64_t hash = XXH3_64bits(data, size);
    uint32_t item;
    for (hl_probe probe = hl_index_probe(&blobs->index, hash); hl_probe_next(&probe, &item);) {
        const hl_blob *known = &blobs->all.items[item];
        if (known->size == size && memcmp(known->data, data, size) == 0) {
            *number = item + 1;
            return true;
        }
    }
    void *copy = malloc(size);
    if (!copy || !hl_array_reserve(&blobs->all, 1) ||
        !hl_index_add(&blobs->index, hash, blobs->all.count)) {
        free(copy);
        return false;
    }
    blobs->all.items[blobs->all.count++] = (hl_blob){memcpy(copy, data, size), size};
    *number = (uint32_t)blobs->all.count;
    return true;
}

bool hl_blobs_keep_stack(hl_blobs *blobs, hl_stack *stack)
{
    uint32_t number;
    bool kept = hl_blobs_number(blobs, stack->frames, stack->depth * sizeof(uint64_t), &number);
    *stack = hl_blobs_stack(blobs, number);
    return kept;
}

hl_stack hl_blobs_stack(const hl_blobs *blobs, uint32_t number)
{
    if (!number || number > blobs->all.count)
        return (hl_stack){0};
    const hl_blob *blob = &blobs->all.items[number - 1];
    return (hl_stack){blob->data, (uint32_t)(blob->size / sizeof(uint64_t)), number};
}

void hl_blobs_free(hl_blobs *blobs)
{
    for (size_t i = 0; i < blobs->all.count; i++)
        free(blobs->all.items[i].data);
    free(blobs->all.items);
    hl_index_free(&blobs->index);
    *blobs = (hl_blobs){0};
}
