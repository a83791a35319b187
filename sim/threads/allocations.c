/*
 * Blocks come and go by the million, and are looked into only when a lock is first seen. So they
 * are hashed by their start, and a small one is found by trying the addresses below the lock.
 * The table probes linearly, which lets a freed block leave no trace in it.
 */
#include "sim/threads/allocations.h"

#include <search.h>
#include <stdlib.h>

enum {
    SMALL = 512, /* bytes */
    ALIGNMENT = 8,
    FIRST_ROOM = 64 /* blocks */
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

static size_t home_of(const hl_allocations *heap, uint64_t address)
{
    return hl_hash(0, address) >> 16 & (heap->room - 1);
}

/* The slot of the block that starts at the address, or else the free one where it would go. */
static hl_heap_block *slot_of(const hl_allocations *heap, uint64_t address)
{
    size_t at = home_of(heap, address);
    while (heap->slots[at].handle.serial && heap->slots[at].handle.address != address)
        at = (at + 1) & (heap->room - 1);
    return &heap->slots[at];
}

static bool grow(hl_allocations *heap)
{
    hl_allocations larger = *heap;
    larger.room = heap->room ? 2 * heap->room : FIRST_ROOM;
    larger.slots = calloc(larger.room, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < heap->room; i++)
        if (heap->slots[i].handle.serial)
            *slot_of(&larger, heap->slots[i].handle.address) = heap->slots[i];
    free(heap->slots);
    *heap = larger;
    return true;
}

/* Moves back each later block that a search would no longer reach. */
static void close_gap(hl_allocations *heap, size_t gap)
{
    size_t mask = heap->room - 1;
    for (size_t at = (gap + 1) & mask; heap->slots[at].handle.serial; at = (at + 1) & mask) {
        if (((at - home_of(heap, heap->slots[at].handle.address)) & mask) >= ((at - gap) & mask)) {
            heap->slots[gap] = heap->slots[at];
            gap = at;
        }
    }
    heap->slots[gap] = (hl_heap_block){0};
}

bool hl_allocations_add(hl_allocations *heap, hl_heap_block block)
{
    uint64_t address = block.handle.address;
    hl_allocations_remove(heap, address);
    if (4 * heap->count >= 3 * heap->room && !grow(heap))
        return false;
    block.handle.serial = ++heap->serial;
    *slot_of(heap, address) = block;
    heap->count++;
    return block.bytes <= SMALL || add_large(heap, address, block.bytes);
}

hl_heap_block hl_allocations_remove(hl_allocations *heap, uint64_t address)
{
    const hl_heap_block *slot = heap->count ? slot_of(heap, address) : NULL;
    if (!slot || !slot->handle.serial)
        return (hl_heap_block){0};
    hl_heap_block block = *slot;
    close_gap(heap, (size_t)(slot - heap->slots));
    heap->count--;
    if (block.bytes > SMALL)
        forget_large(heap, (span){address, address});
    return block;
}

/* The block that starts at `start`, if it holds the address. */
static const hl_heap_block *holder(const hl_allocations *heap, uint64_t start, uint64_t address)
{
    const hl_heap_block *slot = heap->count ? slot_of(heap, start) : NULL;
    return slot && address - start < slot->bytes ? slot : NULL;
}

bool hl_allocations_find(const hl_allocations *heap, uint64_t address, hl_block_handle *handle,
                         uint32_t *stack)
{
    span *const *large = tfind(&(span){address, address}, &heap->large, compare_spans);
    const hl_heap_block *found = large ? holder(heap, (*large)->first, address) : NULL;
    for (uint64_t back = address % ALIGNMENT; !found && back < SMALL; back += ALIGNMENT)
        found = holder(heap, address - back, address);
    if (found) {
        *handle = found->handle;
        *stack = found->stack;
    }
    return found != NULL;
}

bool hl_allocations_is_freed(const hl_allocations *heap, hl_block_handle handle)
{
    return handle.serial &&
           (!heap->count || slot_of(heap, handle.address)->handle.serial != handle.serial);
}

void hl_allocations_free(hl_allocations *heap)
{
    free(heap->slots);
    tdestroy(heap->large, free);
    *heap = (hl_allocations){0};
}
