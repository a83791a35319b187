/* A process's heap as its events are replayed: which block an address is in, and whose it is. */
#ifndef HL_SIM_THREADS_ALLOCATIONS_H
#define HL_SIM_THREADS_ALLOCATIONS_H

#include "sim/threads/wakeup.h"

/* The latest block to start at an address. */
typedef struct hl_heap_slot {
    uint64_t bytes;
    uint32_t stack;
    uint32_t serial; /* odd while it is in use */
    uint32_t block;  /* in the run, plus 1; 0 if it is not kept */
} hl_heap_slot;

/* Zeroed, it is empty. */
typedef struct hl_allocations {
    hl_numbering addresses;
    HL_ARRAY(hl_heap_slot) slots;
    void *large; /* a search tree of the blocks too large to be found by trying nearby addresses */
} hl_allocations;

/* Stands for one block, even after its address is used again. Zeroed, it is none. */
typedef struct hl_block_handle {
    uint32_t slot, serial;
} hl_block_handle;

/* Takes an ALLOCATE event. With `keep`, the run gets the block too. False when memory runs out. */
bool hl_allocations_add(hl_allocations *heap, hl_thread_run *run, const hl_current_event *now,
                        bool keep);

/* Takes a FREE event, and passes over one of an unknown block. False when memory runs out. */
bool hl_allocations_remove(hl_allocations *heap, hl_thread_run *run, const hl_current_event *now);

/*
 * Whether a block in use holds the address. If so, gives a handle to it, and the stack that
 * allocated it.
 */
bool hl_allocations_find(const hl_allocations *heap, uint64_t address, hl_block_handle *handle,
                         uint32_t *stack);

/* Whether the block has been freed since its handle was given. False for a zeroed handle. */
static inline bool hl_allocations_is_freed(const hl_allocations *heap, hl_block_handle handle)
{
    return handle.serial && heap->slots.items[handle.slot].serial != handle.serial;
}

/* Frees its memory, and leaves it empty. */
void hl_allocations_free(hl_allocations *heap);

#endif
