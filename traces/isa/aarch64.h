/* Says what an AArch64 instruction does to the flow of control. */
#ifndef HL_TRACES_ISA_AARCH64_H
#define HL_TRACES_ISA_AARCH64_H

#include "traces/isa/insn.h"

enum {
    HL_AARCH64_SIZE = 4 /* bytes, of every instruction */
};

/* The instruction at `code`. Instructions are little-endian whatever the order of data. */
static inline uint32_t hl_aarch64_bits(const uint8_t *code)
{
    return code[0] | (uint32_t)code[1] << 8 | (uint32_t)code[2] << 16 | (uint32_t)code[3] << 24;
}

/*
 * Decodes the instruction at pc. Calls and returns are those that a core's return-address stack
 * follows: `ret` returns through any register, and `br x30` is a jump. The forms that authenticate
 * their pointer count as the plain ones, and a branch on "always" is a jump.
 */
hl_insn hl_aarch64_decode(uint64_t pc, uint32_t bits);

/* Whether it may order the thread's earlier accesses before a store: a release, or a barrier. */
bool hl_aarch64_releases(uint32_t bits);

#endif
