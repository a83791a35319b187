/* When a suspended path is resumed. Everything that follows call frames exactly uses these. */
#ifndef HL_MODELS_PROFILE_FRAME_RULES_H
#define HL_MODELS_PROFILE_FRAME_RULES_H

#include <stdbool.h>
#include <stdint.h>

enum {
    HL_MAX_FRAMES = 1 << 20, /* the newest that a thread keeps */
    HL_MAX_INSTRUCTION_SIZE = 15,
};

static inline bool hl_returns_from_call(uint64_t call_pc, uint64_t next)
{
    return next > call_pc && next - call_pc <= HL_MAX_INSTRUCTION_SIZE;
}

/* A handler may return to the interrupted instruction, or step over it. */
static inline bool hl_returns_from_trap(uint64_t trap_pc, uint64_t next)
{
    return next >= trap_pc && next - trap_pc <= HL_MAX_INSTRUCTION_SIZE;
}

#endif
