/* Says what a 32-bit Arm or Thumb instruction does to the flow of control, in any profile. */
#ifndef HL_TRACES_ISA_ARM_H
#define HL_TRACES_ISA_ARM_H

#include "traces/isa/insn.h"

/* What decoding depends on, besides the instruction's bits. Zeroed, it is Arm code. */
typedef struct hl_arm_state {
    bool thumb;
    uint8_t it; /* ITSTATE: the conditions of what is left of an IT block, or 0 outside one */
} hl_arm_state;

/* The state that a CPSR, or an M-profile core's xPSR, describes. */
hl_arm_state hl_arm_state_of(uint32_t psr);

/* In bytes, from the instruction's first half-word. */
static inline unsigned hl_arm_size(hl_arm_state state, uint32_t bits)
{
    return state.thumb && (bits & 0xffff) < 0xe800 ? 2 : 4;
}

/* Whether an Arm instruction, not a Thumb one, has a condition. */
static inline bool hl_arm_has_condition(uint32_t bits)
{
    return hl_insn_field(bits, 31, 28) < 0xe;
}

/* Whether it is a comparison, or arithmetic that sets the flags too. Loads of half-words are not.
 */
static inline bool hl_arm_sets_flags(uint32_t bits)
{
    return (bits & 0x0c100000) == 0x00100000 && (bits & 0x02000090) != 0x00000090;
}

/*
 * Decodes the instruction at pc, and advances the state to the one that follows it in memory.
 * `bits` are its bytes as a little-endian word, so Thumb's first half-word is the lower. Addresses
 * have no Thumb bit.
 *
 * Any instruction that writes pc is a branch. It is a return if it takes pc from lr or from the
 * stack, as a core's return-address stack assumes. An M-profile handler ends with such a return
 * too: only the value that it loads makes it a trap's return.
 */
hl_insn hl_arm_decode(hl_arm_state *state, uint64_t pc, uint32_t bits);

#endif
