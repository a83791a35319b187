/* The untyped half of traces/format/per_thread.h. */
#include "traces/format/per_thread.h"

#include <stdlib.h>
#include <string.h>

#include "common/search.h"

static int compare_threads(const void *left, const void *right)
{
    return hl_compare(((const hl_triple *)left)->a, ((const hl_triple *)right)->a);
}

bool hl_per_thread_sort_items(hl_numbering *threads, void *items, size_t item_size)
{
    size_t count = threads->keys.count;
    if (count < 2)
        return true;
    hl_triple *order = calloc(count, sizeof *order);
    char *moved = calloc(count, item_size);
    hl_numbering sorted = {0};
    bool fits = order && moved;
    for (size_t i = 0; fits && i < count; i++)
        order[i] = (hl_triple){.a = threads->keys.items[i].a, .b = i};
    if (fits)
        qsort(order, count, sizeof *order, compare_threads);
    for (size_t i = 0; fits && i < count; i++) {
        uint32_t index;
        memcpy(moved + i * item_size, (char *)items + order[i].b * item_size, item_size);
        fits = hl_numbering_add(&sorted, (hl_triple){.a = order[i].a}, &index);
    }
    hl_numbering_free(fits ? threads : &sorted);
    if (fits) {
        *threads = sorted;
        memcpy(items, moved, count * item_size);
    }
    free(order);
    free(moved);
    return fits;
}

void *hl_per_thread_free_items(hl_numbering *threads, void *items)
{
    hl_numbering_free(threads);
    free(items);
    return NULL;
}
