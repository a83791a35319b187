/*
 * What an instruction does to the flow of control, in any instruction set. The files of this folder
 * are freestanding: they call no library, so the Valgrind tool and a QEMU plug-in can link them.
 */
#ifndef HL_TRACES_ISA_INSN_H
#define HL_TRACES_ISA_INSN_H

#include <stdbool.h>
#include <stdint.h>

#include "traces/format/branch.h"

typedef struct hl_insn {
    uint64_t pc;
    uint64_t after;  /* the address that follows it */
    uint64_t target; /* of HL_TAKEN, HL_JUMP and HL_CALL */
    uint32_t bits;   /* a 16-bit instruction has zeros in the upper half */
    bool transfers;  /* whether `kind` applies */
    bool may_skip; /* a call, return or indirect jump with a condition; skipped, it is not-taken */
    hl_kind kind;  /* HL_TAKEN for any conditional branch; HL_TRAP for a system call or break */
} hl_insn;

/* Whether the instruction's encoding says where it leads. */
static inline bool hl_insn_has_target(const hl_insn *insn)
{
    return insn->transfers &&
           (insn->kind == HL_TAKEN || insn->kind == HL_JUMP || insn->kind == HL_CALL);
}

/* Bits `high` down to `low` of an encoding, both included. */
static inline uint32_t hl_insn_field(uint32_t bits, unsigned high, unsigned low)
{
    return bits >> low & ((2U << (high - low)) - 1);
}

/* The value of a two's complement number of `width` bits, at most 30. */
static inline int32_t hl_insn_signed(uint32_t value, unsigned width)
{
    return (int32_t)value - (int32_t)(value >> (width - 1) << width);
}

#endif
