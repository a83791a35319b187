/*
 * What the plug-in knows of each block that QEMU has translated. QEMU ends a block at any branch,
 * and says only when one begins. So the way out of a block is known once the next one begins.
 */
#ifndef HL_TRACES_RECORDER_QEMU_BLOCKS_H
#define HL_TRACES_RECORDER_QEMU_BLOCKS_H

#include "traces/isa/insn.h"
#include "traces/recorder/qemu/interface.h"

/* No block starts at these, since they are odd. */
#define HL_TB_NOWHERE UINT64_MAX
#define HL_TB_SUSPECT (UINT64_MAX - 2)

enum {
    HL_TB_TARGET, /* the two fixed ways out */
    HL_TB_AFTER,
};

typedef struct hl_tb {
    uint64_t key;      /* `start`, or HL_TB_SUSPECT if more than a branch may lead here */
    uint64_t next[2];  /* where each way leads, or HL_TB_NOWHERE */
    uint32_t words[2]; /* and its edge */
    uint32_t indirect; /* the word of its edge to any other address, or 0 */

    uint32_t insns;
    uint64_t start;
    hl_insn last;
    bool is_handler;     /* a signal's handler starts here */
    uint32_t *cuts;      /* see hl_tb_cut */
    struct hl_tb *older; /* all blocks form a list */
    uint8_t sizes[];     /* of its instructions */
} hl_tb;

/*
 * Decodes a block as it is translated, and defines its edges. Each mark in it will call `on_mark`,
 * with data that is NULL for a stop. Needs the lock. Blocks are never freed.
 */
hl_tb *hl_tb_create(qemu_tb *translation, qemu_on_run *on_mark);

/* The newest block, or NULL. Needs the lock. */
hl_tb *hl_tb_newest(void);

/* Whether an instruction of the block lies at pc. */
static inline bool hl_tb_holds(const hl_tb *block, uint64_t pc)
{
    return pc >= block->start && pc < block->last.after;
}

/*
 * The word of an edge that is no branch, for the instructions before pc. That must lie in the block
 * but not at its start, or be its end. Takes the lock itself.
 */
uint32_t hl_tb_cut(hl_tb *block, uint64_t pc);

#endif
