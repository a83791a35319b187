/*
 * Drives hotloop's hardware block. Freestanding C99: it needs no library, heap or division.
 * Calls on one block must not interrupt each other, except for hl_block_is_hot and
 * hl_block_acknowledge, which an interrupt handler may make at any time.
 */
#ifndef HL_BLOCK_H
#define HL_BLOCK_H

#include <stdbool.h>
#include <stdint.h>

#include "hl_block_regs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A way to reach the registers other than by loads and stores. Offsets are in bytes. */
typedef struct hl_block_bus {
    uint32_t (*read)(void *context, uint32_t offset);
    void (*write)(void *context, uint32_t offset, uint32_t value);
    void *context;
} hl_block_bus;

/* Its fields are the driver's own. */
typedef struct hl_block {
    hl_block_bus bus;
    uint32_t entries, ways;
    uint64_t first, last; /* the range, which the block cannot read back; first > last if unknown */
} hl_block;

typedef struct hl_block_entry {
    uint64_t head; /* its low address_bits; a hash if key_bits is not 0 */
    uint64_t signature;
    uint64_t count; /* 0 if the entry is free */
    unsigned scale; /* the estimate is count << scale, and << filter_bits if there is a filter */
    bool folded;
} hl_block_entry;

/* Either is false if no block answers there. Neither disturbs one that is running. */
bool hl_block_open(hl_block *block, uintptr_t address);
bool hl_block_open_bus(hl_block *block, const hl_block_bus *bus);

/* Any register, such as HL_BLOCK_DROPS or HL_BLOCK_ENTRIES. */
uint32_t hl_block_read(const hl_block *block, uint32_t offset);

/* Starting again adds to what the table holds. */
void hl_block_start(hl_block *block);
void hl_block_stop(hl_block *block);

/* Returns once the table stands still. Thawing resumes a block only if it was started. */
void hl_block_freeze(hl_block *block);
void hl_block_thaw(hl_block *block);

/* Empties the table and resets the counts. Settings stay. */
void hl_block_clear(hl_block *block);

/* Watches only the code from first to last, inclusive; or all of it again. */
void hl_block_set_range(hl_block *block, uint64_t first, uint64_t last);
void hl_block_unset_range(hl_block *block);

/*
 * The block is hot once a path's estimate crosses 2^log2. `actions` says what it does until that is
 * acknowledged: any of HL_BLOCK_CONTROL_INTERRUPT and HL_BLOCK_CONTROL_FREEZE_ON_HOT.
 */
void hl_block_set_threshold(hl_block *block, unsigned log2, uint32_t actions);
bool hl_block_is_hot(const hl_block *block);
void hl_block_acknowledge(hl_block *block);

/* One entry as it was at one moment, even while the block runs. False if there is no such entry. */
bool hl_block_read_entry(hl_block *block, uint32_t set, uint32_t way, hl_block_entry *entry);

/*
 * Gives `print` the text that `hotloop decode` reads, a line at a time, each ending in "\n".
 * The block is frozen meanwhile.
 */
void hl_block_dump(hl_block *block, void (*print)(void *context, const char *line), void *context);

#ifdef __cplusplus
}
#endif

#endif
