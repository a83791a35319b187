/*
 * Blocks come and go by the million, and are looked into only when a lock is first seen. So they
 * are hashed by their start, and a small one is found by trying the addresses below the lock.
 */
#include "sim/threads/allocations.h"

#include <search.h>
#include <stdlib.h>

enum {
    SMALL = 512, /* bytes */
    ALIGNMENT = 8
};

typedef struct span {
    uint64_t first, last;
} span;

/* Spans that overlap are equal. */
static int compare_spans(const void *left, const void *right)
{
    const span *a = left, *b = right;
    return (a->first > b->last) - (a->last < b->first);
}

static void forget_large(hl_allocations *heap, span within)
{
    for (span **node; (node = tfind(&within, &heap->large, compare_spans));) {
        span *found = *node;
        tdelete(found, &heap->large, compare_spans);
        free(found);
    }
}

static bool add_large(hl_allocations *heap, uint64_t address, uint64_t bytes)
{
    span *added = malloc(sizeof *added);
    if (!added)
        return false;
    *added = (span){address, address + hl_least(bytes - 1, UINT64_MAX - address)};
    forget_large(heap, *added);
    if (tsearch(added, &heap->large, compare_spans))
        return true;
    free(added);
    return false;
}

static bool free_slot(hl_allocations *heap, hl_thread_run *run, const hl_current_event *now,
                      hl_heap_slot *slot)
{
    if (slot->serial % 2 == 0)
        return true;
    slot->serial++;
    if (slot->bytes > SMALL)
        forget_large(heap, (span){now->event->object, now->event->object});
    if (!slot->block)
        return true;
    run->blocks.items[slot->block - 1].end = now->time;
    return hl_array_push(&run->frees, slot->block - 1);
}

bool hl_allocations_add(hl_allocations *heap, hl_thread_run *run, const hl_current_event *now,
                        bool keep)
{
    const hl_event *event = now->event;
    uint32_t number;
    if (!hl_numbering_get(&heap->addresses, (hl_triple){event->object, 0, 0}, &number) ||
        !hl_array_extend(&heap->slots, (size_t)number + 1))
        return false;
    hl_heap_slot *slot = &heap->slots.items[number];
    if (!free_slot(heap, run, now, slot))
        return false;
    *slot = (hl_heap_slot){event->value, now->stack, slot->serial + 1, 0};
    if (keep && !(event->flags & HL_EVENT_RUNTIME)) {
        hl_heap_block block = {now->time, UINT64_MAX, event->value, now->thread, now->stack};
        if (run->blocks.count == UINT32_MAX || !hl_array_push(&run->blocks, block))
            return false;
        slot->block = (uint32_t)run->blocks.count;
    }
    return slot->bytes <= SMALL || add_large(heap, event->object, slot->bytes);
}

bool hl_allocations_remove(hl_allocations *heap, hl_thread_run *run, const hl_current_event *now)
{
    uint32_t number;
    return !hl_numbering_find(&heap->addresses, (hl_triple){now->event->object, 0, 0}, &number) ||
           free_slot(heap, run, now, &heap->slots.items[number]);
}

static bool holds(const hl_allocations *heap, uint64_t start, uint64_t address, uint32_t *number)
{
    return hl_numbering_find(&heap->addresses, (hl_triple){start, 0, 0}, number) &&
           heap->slots.items[*number].serial % 2 &&
           address - start < heap->slots.items[*number].bytes;
}

bool hl_allocations_find(const hl_allocations *heap, uint64_t address, hl_block_handle *handle,
                         uint32_t *stack)
{
    span *const *large = tfind(&(span){address, address}, &heap->large, compare_spans);
    uint32_t number;
    bool found = large && holds(heap, (*large)->first, address, &number);
    for (uint64_t back = address % ALIGNMENT; !found && back < SMALL; back += ALIGNMENT)
        found = holds(heap, address - back, address, &number);
    if (found) {
        *handle = (hl_block_handle){number, heap->slots.items[number].serial};
        *stack = heap->slots.items[number].stack;
    }
    return found;
}

void hl_allocations_free(hl_allocations *heap)
{
    hl_numbering_free(&heap->addresses);
    free(heap->slots.items);
    tdestroy(heap->large, free);
    *heap = (hl_allocations){0};
}
