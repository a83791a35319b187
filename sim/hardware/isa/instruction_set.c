/* The table of instruction sets. */
#include "sim/hardware/isa/instruction_set.h"

static const struct {
    unsigned machine;
    const hl_instruction_set *set;
} sets[] = {
    {EM_AARCH64, &hl_aarch64_instruction_set}, {EM_ARM, &hl_arm_instruction_set},
    {EM_RISCV, &hl_riscv_instruction_set},     {EM_X86_64, &hl_x86_instruction_set},
    {EM_386, &hl_x86_instruction_set},
};

const hl_instruction_set *hl_instruction_set_of(unsigned machine)
{
    for (size_t i = 0; i < HL_LENGTH(sets); i++)
        if (sets[i].machine == machine)
            return sets[i].set;
    return NULL;
}
