/* RISC-V, decoded as the importers decode it. */
#include "sim/hardware/isa/instruction_set.h"

const hl_instruction_set hl_riscv_instruction_set = {.alignment = 2, .fetch = hl_elf_code_fetch};
