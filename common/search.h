/* Ordering and binary search by 64-bit keys: addresses, times and counts. */
#ifndef HL_COMMON_SEARCH_H
#define HL_COMMON_SEARCH_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* -1, 0 or 1, as qsort wants it. */
static inline int hl_compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* The smaller of the two. */
static inline uint64_t hl_least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* The larger of the two. */
static inline uint64_t hl_most(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* By how much a exceeds b; 0 if it does not. */
static inline uint64_t hl_excess(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

/* How many items have a key of at most `key`. Each item starts with its key; keys ascend. */
static inline size_t hl_count_up_to(uint64_t key, const void *items, size_t count, size_t item_size)
{
    size_t low = 0;
    for (size_t half; count;
         count -= half) { /* the same steps for any key: nothing to mispredict */
        half = (count + 1) / 2;
        uint64_t middle = *(const uint64_t *)((const char *)items + (low + half - 1) * item_size);
        low += middle <= key ? half : 0;
    }
    return low;
}

/* The same for an HL_ARRAY. */
#define hl_array_count_up_to(array, key)                                                           \
    hl_count_up_to(key, (array)->items, (array)->count, sizeof((array)->items[0]))

static inline int hl_compare_keys(const void *left, const void *right)
{
    return hl_compare(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Sorts a growable array, which may be empty, by the key that each item starts with. */
#define hl_array_sort_by_key(array)                                                                \
    ((array)->count                                                                                \
         ? qsort((array)->items, (array)->count, sizeof((array)->items[0]), hl_compare_keys)       \
         : (void)0)

#endif
