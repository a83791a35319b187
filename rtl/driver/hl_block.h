/*
 * Drives hotloop's hardware block. Freestanding C99: it needs no library, heap or division.
 * Calls on one block must not interrupt each other, but an interrupt handler may call these at any
 * time: hl_block_is_hot, _acknowledge, _take_hot, _take_loss, _walk and _flush.
 */
#ifndef HL_BLOCK_H
#define HL_BLOCK_H

#include <stdbool.h>
#include <stdint.h>

#include "hl_block_regs.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * A way to reach the registers other than by loads and stores. Each call must make one 32-bit
 * access, and the accesses must reach the block in order. Offsets are in bytes.
 */
typedef struct hl_block_bus {
    uint32_t (*read)(void *context, uint32_t offset);
    void (*write)(void *context, uint32_t offset, uint32_t value);
    void *context; /* passed to both */
} hl_block_bus;

/* One block. The caller provides the storage; only the driver may use the fields. */
typedef struct hl_block {
    hl_block_bus bus;
    uint32_t version, features, entries, ways;
    uint32_t head_bits, signature_bits, counter_bits;
    uint32_t record_words; /* 0 if it does not drain */
    uint64_t first, last; /* the range, which the block cannot read back; first > last if unknown */
} hl_block;

enum {
    HL_BLOCK_MAX_RECORD_WORDS = 7
};

/* One entry of the table. */
typedef struct hl_block_entry {
    uint64_t head;      /* its low address_bits; a hash if key_bits is not 0 */
    uint64_t signature; /* a 1, and then the path's outcomes; a CRC if folded */
    uint64_t count;     /* 0 if the entry is free */
    unsigned scale; /* the estimate is count << scale, and << filter_bits if there is a filter */
    bool folded;    /* the signature cannot be read back as outcomes */
    uint32_t set, way;
} hl_block_entry;

/* RISC-V's privilege modes, for hl_block_set_modes. Mode n is bit n. */
enum {
    HL_BLOCK_USER_MODE = 1,
    HL_BLOCK_SUPERVISOR_MODE = 2,
    HL_BLOCK_MACHINE_MODE = 8,
    HL_BLOCK_ALL_MODES = 15
};

/* Some RISC-V code, for hl_block_walk. */
typedef struct hl_block_code {
    const void *bytes; /* where it can be read */
    uint64_t address;  /* where it runs */
    uint32_t size;     /* in bytes */
    bool has_zcm;      /* it may use Zcmp or Zcmt */
} hl_block_code;

/*
 * Prepares `block` for the registers at `address`, which must be mapped uncached. Returns false if
 * the ID register there is not a block's, and `block` must then not be used. It only reads, so it
 * does not disturb a block that is running. There is nothing to close.
 */
bool hl_block_open(hl_block *block, uintptr_t address);

/* As hl_block_open, for registers behind `bus`. Copies `*bus`; its context must stay valid. */
bool hl_block_open_bus(hl_block *block, const hl_block_bus *bus);

/*
 * Returns the register at `offset`, such as HL_BLOCK_DROPS or HL_BLOCK_ENTRIES. The block answers
 * with a bus error if there is no readable register there.
 */
uint32_t hl_block_read(const hl_block *block, uint32_t offset);

/*
 * Starts watching the processor, and adds to what the table already holds. A frozen block counts
 * nothing until it is thawed.
 */
void hl_block_start(hl_block *block);

/* Stops watching. Returns once the paths under way have been counted. The table is kept. */
void hl_block_stop(hl_block *block);

/*
 * Keeps branches from the detector, whether or not it was started. Returns once the paths under way
 * have been counted; the table and the counts then stay as they are until hl_block_thaw.
 */
void hl_block_freeze(hl_block *block);

/* Ends a freeze, however many calls made it. The block runs again only if it was started. */
void hl_block_thaw(hl_block *block);

/*
 * Empties the table and the FIFOs, and resets the counts, HOT and WRAPPED. Returns once that is
 * done. Settings stay, and a block that was running runs on.
 */
void hl_block_clear(hl_block *block);

/*
 * From now on, ignores conditional branches and jumps outside `first` to `last`, inclusive. Calls,
 * returns and traps still count. A bound above the processor's highest address means that address.
 * The table is kept, but the paths that are open are lost.
 */
void hl_block_set_range(hl_block *block, uint64_t first, uint64_t last);

/* Watches all code again. The table is kept, but the paths that are open are lost. */
void hl_block_unset_range(hl_block *block);

/*
 * Makes the block hot when a path's estimate next rises from below 2^log2 to that or more; a `log2`
 * above 63 means 63. `actions` says what a hot block does until it is acknowledged: 0, or any of
 * HL_BLOCK_CONTROL_INTERRUPT and HL_BLOCK_CONTROL_FREEZE_ON_HOT. The call also acknowledges.
 * With HL_BLOCK_CONTROL_HOT_FIFO_INTERRUPT, irq_o is high while hl_block_take_hot has an entry.
 */
void hl_block_set_threshold(hl_block *block, unsigned log2, uint32_t actions);

/* Whether an estimate has crossed the threshold since the last acknowledgement or clear. */
bool hl_block_is_hot(const hl_block *block);

/* Ends the hot state, and the freeze that it caused, if any. On return, irq_o has fallen. */
void hl_block_acknowledge(hl_block *block);

/*
 * Fills `*entry` with that entry as it was at one moment, even while the block runs. Returns false,
 * and leaves `*entry` alone, if the table has no such set or way.
 */
bool hl_block_read_entry(hl_block *block, uint32_t set, uint32_t way, hl_block_entry *entry);

/* Whether the block was built with HL_BLOCK_FEATURES_HOT_FIFO or _MULTITASKING. */
bool hl_block_has(const hl_block *block, uint32_t feature);

/*
 * Takes the oldest entry out of the FIFO of those that have reached the threshold. Its count and
 * scale are given as 0. False if there is none. If it was the last, irq_o has fallen on return.
 */
bool hl_block_take_hot(hl_block *block, hl_block_entry *entry);

/* Whether an entry has found that FIFO full since the last call. Only the table then has it. */
bool hl_block_take_loss(hl_block *block);

/*
 * Frees the entry, if its path is still at its set and way, and says whether it was. The path
 * counts from 0 if it runs again. If the block is running and replaces the entry during the call,
 * the newcomer is freed. Always false without HL_BLOCK_FEATURES_HOT_FIFO.
 */
bool hl_block_forget(hl_block *block, const hl_block_entry *entry);

/*
 * Follows the entry's path through the code, and returns how many basic blocks it has. Stores the
 * first `room` of their addresses, starting with the head. A call does not end a block. Returns 0
 * if the entry is folded or a hash, or unless exactly one address in the code fits it.
 * This one is in hl_block_walk.c, for which a compiler may call memcpy and memset.
 */
unsigned hl_block_walk(const hl_block *block, const hl_block_entry *entry,
                       const hl_block_code *code, uint64_t *blocks, unsigned room);

/*
 * From now on, watches only these privilege modes. The table is kept, but the paths that are open
 * are lost. Without HL_BLOCK_FEATURES_MULTITASKING, false for anything but HL_BLOCK_ALL_MODES.
 */
bool hl_block_set_modes(hl_block *block, uint32_t modes);

/*
 * Forgets the open path and the stack, so that no path runs from one task into the next. Call it at
 * each context switch. It needs HL_BLOCK_FEATURES_MULTITASKING, and is false without.
 */
bool hl_block_flush(hl_block *block);

/*
 * Says how a block that drains is to be read. `how` is 0, for polling with the next two functions;
 * HL_BLOCK_CONTROL_FIFO_INTERRUPT, which also raises irq_o while the FIFO is at least half full; or
 * HL_BLOCK_CONTROL_STREAM, for DMA from the stream port. End streaming only while no record waits.
 */
void hl_block_set_fifo(hl_block *block, uint32_t how);

/*
 * Takes the oldest record out of the FIFO, stores its words as DMA would, and returns how many
 * there are: the same for every record, and at most HL_BLOCK_MAX_RECORD_WORDS. Returns 0 if there
 * is none for the driver. The block runs on.
 */
unsigned hl_block_pop(hl_block *block, uint32_t *words);

/*
 * Empties the FIFO, and prints a line for each record as hl_block_dump would. If there are any, the
 * block is frozen meanwhile, so that the printing is not profiled. Call it often enough that the
 * FIFO does not fill, and end with hl_block_dump.
 */
void hl_block_drain(hl_block *block, void (*print)(void *context, const char *line), void *context);

/*
 * Prints the parameters, the counts and every entry in use, as the text that `hotloop decode`
 * reads. Calls `print` with `context` for each line, which ends in "\n" and is valid only during
 * that call. The block is frozen meanwhile, and afterwards carries on as it was. If it drains, the
 * records in its FIFO come first.
 */
void hl_block_dump(hl_block *block, void (*print)(void *context, const char *line), void *context);

#ifdef __cplusplus
}
#endif

#endif
