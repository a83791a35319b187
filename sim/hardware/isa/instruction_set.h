/* All that the walker needs to know of an instruction set. Each is one file of this folder. */
#ifndef HL_SIM_HARDWARE_ISA_INSTRUCTION_SET_H
#define HL_SIM_HARDWARE_ISA_INSTRUCTION_SET_H

#include "traces/import/elf_code.h"

typedef struct hl_instruction_set {
    unsigned alignment; /* of instructions, in bytes */

    /*
     * Decodes the instruction at pc, and calls it what a trace would. It may pass over plain
     * instructions first, and so give a later one. False if there is no instruction at pc.
     */
    bool (*fetch)(const hl_elf_code *code, uint64_t pc, hl_insn *insn);
} hl_instruction_set;

extern const hl_instruction_set hl_aarch64_instruction_set, hl_arm_instruction_set,
    hl_riscv_instruction_set, hl_x86_instruction_set;

/* That of an ELF header's machine; NULL if its code cannot be followed. */
const hl_instruction_set *hl_instruction_set_of(unsigned machine);

#endif
