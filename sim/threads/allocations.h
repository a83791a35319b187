/*
 * A process's heap as its events are replayed: which block an address is in, and whose it is. Only
 * the blocks in use take memory.
 */
#ifndef HL_SIM_THREADS_ALLOCATIONS_H
#define HL_SIM_THREADS_ALLOCATIONS_H

#include "sim/threads/run.h"

/* Stands for one block, even after its address is used again. Zeroed, it is none. */
typedef struct hl_block_handle {
    uint64_t address;
    uint64_t serial; /* counts the blocks that were added, from 1 */
} hl_block_handle;

typedef struct hl_heap_block {
    hl_block_handle handle;
    uint64_t bytes;
    uint32_t thread, stack;
} hl_heap_block;

/* Zeroed, it is empty. */
typedef struct hl_allocations {
    hl_heap_block *slots; /* hashed by address; a free one is zeroed */
    size_t room, count;   /* `room` is 0 or a power of two */
    uint64_t serial;
    void *large; /* a search tree of the blocks too large to be found by trying nearby addresses */
} hl_allocations;

/* Adds a block in place of any with its address, and gives it a serial. False without memory. */
bool hl_allocations_add(hl_allocations *heap, hl_heap_block block);

/* Removes the block that starts at the address, and returns it; a zeroed one if there is none. */
hl_heap_block hl_allocations_remove(hl_allocations *heap, uint64_t address);

/*
 * Whether a block in use holds the address. If so, gives a handle to it, and the stack that
 * allocated it.
 */
bool hl_allocations_find(const hl_allocations *heap, uint64_t address, hl_block_handle *handle,
                         uint32_t *stack);

/* Whether the block has been freed since its handle was given. False for a zeroed handle. */
bool hl_allocations_is_freed(const hl_allocations *heap, hl_block_handle handle);

/* Frees its memory, and leaves it empty. */
void hl_allocations_free(hl_allocations *heap);

#endif
