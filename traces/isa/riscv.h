/*
 * Says what a RISC-V instruction does to the flow of control: RV32 and RV64, with C, Zcmp and Zcmt.
 */
#ifndef HL_TRACES_ISA_RISCV_H
#define HL_TRACES_ISA_RISCV_H

#include "traces/isa/insn.h"

typedef struct hl_riscv_isa {
    unsigned xlen; /* 32 or 64 */
    bool has_zcm;  /* Zcmp or Zcmt, which take over the encodings of c.fsdsp */
} hl_riscv_isa;

enum {
    HL_RISCV_RETIRQ =
        0x0400000b /* the custom instruction with which PicoRV32 returns from a trap */
};

/* Whether the specification leaves this encoding to vendors, so that it may do anything. */
bool hl_riscv_is_custom(uint32_t bits);

/* In bytes, from the instruction's first half-word. No ratified instruction is longer than 4. */
static inline unsigned hl_riscv_size(uint32_t bits)
{
    return (bits & 3) == 3 ? 4 : 2;
}

/* Cuts an address to the machine's width. */
static inline uint64_t hl_riscv_address(hl_riscv_isa isa, uint64_t address)
{
    return isa.xlen == 32 ? (uint32_t)address : address;
}

/*
 * Decodes the instruction at pc. Calls and returns follow the specification's hints for
 * return-address stacks: x1 and x5 are the link registers. A jalr is indirect even after an auipc,
 * as hardware sees it.
 */
hl_insn hl_riscv_decode(hl_riscv_isa isa, uint64_t pc, uint32_t bits);

/* Makes a retirq a return from a trap. For readers of code, who cannot see where it led. */
static inline void hl_riscv_assume_retirq(hl_insn *insn)
{
    if (insn->bits == HL_RISCV_RETIRQ) {
        insn->transfers = true;
        insn->kind = HL_TRAP_RET;
    }
}

#endif
