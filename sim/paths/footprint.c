/* The whole units inside a block are one item, so that the work does not grow with its size. */
#include "sim/paths/footprint.h"

#include <math.h>
#include <stdlib.h>

/* Consecutive units that weigh the same. */
typedef struct span {
    uint64_t first, count;
    double weight; /* of each */
} span;

typedef HL_ARRAY(span) spans;

/* Only a block's first unit can be the last of the block before. */
static bool add_span(spans *all, span added)
{
    span *last = all->count ? &all->items[all->count - 1] : NULL;
    if (!last || last->first != added.first)
        return hl_array_push(all, added);
    last->weight += added.weight;
    return true;
}

static bool add_block(spans *all, const hl_basic_block *block, uint64_t size)
{
    uint64_t start = block->location, end = start + (block->last - block->start);
    uint64_t first = start / size, last = end / size;
    if (first == last)
        return add_span(all, (span){first, 1, (double)block->instructions});
    double per_byte = (double)block->instructions / ((double)(end - start) + 1);
    return add_span(all, (span){first, 1, per_byte * (double)(size - start % size)}) &&
           (last == first + 1 ||
            add_span(all, (span){first + 1, last - first - 1, per_byte * (double)size})) &&
           add_span(all, (span){last, 1, per_byte * (double)(end % size + 1)});
}

static int heaviest_first(const void *left, const void *right)
{
    const span *a = left, *b = right;
    return (a->weight < b->weight) - (a->weight > b->weight);
}

bool hl_footprint_count(const hl_code_blocks *blocks, uint64_t unit_size, uint64_t *units)
{
    spans all = {0};
    double total = 0;
    bool fits = hl_array_reserve(&all, 1);
    for (size_t i = 0; fits && i < blocks->count; i++) {
        total += (double)blocks->items[i]->instructions;
        fits = add_block(&all, blocks->items[i], unit_size);
    }
    if (fits)
        qsort(all.items, all.count, sizeof(span), heaviest_first);
    /* The margin keeps rounding from asking for one more unit when the share is met exactly. */
    double wanted = total * HL_HOT_PERCENT / 100 * (1 - 1e-12);
    *units = 0;
    for (size_t i = 0; fits && i < all.count && wanted > 0 && all.items[i].weight > 0; i++) {
        double needed = fmin(ceil(wanted / all.items[i].weight), (double)all.items[i].count);
        *units += (uint64_t)needed;
        wanted -= needed * all.items[i].weight;
    }
    free(all.items);
    return fits;
}
