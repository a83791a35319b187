/*
 * Says what a RISC-V instruction does to the flow of control: RV32 and RV64, with C, Zcmp and Zcmt.
 */
#ifndef HL_TRACES_IMPORT_RISCV_H
#define HL_TRACES_IMPORT_RISCV_H

#include <stdbool.h>
#include <stdint.h>

#include "traces/format/branch.h"

typedef struct hl_riscv_isa {
    unsigned xlen; /* 32 or 64 */
    bool has_zcm;  /* Zcmp or Zcmt, which take over the encodings of c.fsdsp */
} hl_riscv_isa;

typedef struct hl_riscv_insn {
    uint64_t pc;
    uint64_t after;  /* the address that follows it */
    uint64_t target; /* of HL_TAKEN, HL_JUMP and HL_CALL */
    uint32_t bits;   /* a compressed instruction has zeros in the upper half */
    bool transfers;  /* whether `kind` applies */
    hl_kind kind;    /* HL_TAKEN for any conditional branch; HL_TRAP for ecall and ebreak */
} hl_riscv_insn;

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

/* Whether the instruction's encoding says where it leads. */
static inline bool hl_riscv_has_target(const hl_riscv_insn *insn)
{
    return insn->transfers &&
           (insn->kind == HL_TAKEN || insn->kind == HL_JUMP || insn->kind == HL_CALL);
}

/*
 * Decodes the instruction at pc. Calls and returns follow the specification's hints for
 * return-address stacks: x1 and x5 are the link registers. A jalr is indirect even after an auipc,
 * as hardware sees it.
 */
hl_riscv_insn hl_riscv_decode(hl_riscv_isa isa, uint64_t pc, uint32_t bits);

#endif
