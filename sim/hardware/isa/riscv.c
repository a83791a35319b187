/* RISC-V, decoded as the importers decode it. */
#include "sim/hardware/isa/instruction_set.h"

static bool fetch(const hl_elf_code *code, uint64_t pc, hl_insn *insn)
{
    if (!hl_elf_code_fetch(code, pc, insn))
        return false;
    hl_riscv_assume_retirq(insn);
    return true;
}

const hl_instruction_set hl_riscv_instruction_set = {.alignment = 2, .fetch = fetch};
