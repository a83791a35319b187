/* What the collector knows of one process's translated code. A fork inherits a copy. */
#ifndef HL_TRACES_RECORDER_CODE_H
#define HL_TRACES_RECORDER_CODE_H

#include "common/array.h"
#include "common/index.h"
#include "traces/recorder/protocol.h"

typedef struct hl_code_block {
    uint64_t start;
    size_t first_size, insns;
} hl_code_block;

/* Zeroed, it is empty. */
typedef struct hl_code {
    HL_ARRAY(hl_edge) edges;
    HL_ARRAY(hl_code_block) blocks; /* the latest for each start */
    HL_ARRAY(uint8_t) sizes;        /* of the blocks' instructions */
    hl_index by_start;
} hl_code;

/* Copies the sizes of a block's instructions, in bytes. False when memory runs out. */
bool hl_code_add_block(hl_code *code, uint64_t start, const uint8_t *sizes, size_t insns);

/* Copies `from` into a zeroed hl_code. False when memory runs out; free the copy either way. */
bool hl_code_copy(hl_code *empty, const hl_code *from);

/* The instructions of the block at `start` that come before `pc`; 0 if `pc` is not in it. */
uint32_t hl_code_count_to(const hl_code *code, uint64_t start, uint64_t pc);

/* Frees what it holds. */
void hl_code_free(hl_code *code);

#endif
