/* AArch64, decoded as the recorders decode it. */
#include "traces/isa/aarch64.h"

#include "sim/hardware/isa/instruction_set.h"

static bool fetch(const hl_elf_code *code, uint64_t pc, hl_insn *insn)
{
    const hl_elf_segment *segment = hl_elf_code_segment(code, pc);
    if (!segment || pc % HL_AARCH64_SIZE || segment->module.end - pc < HL_AARCH64_SIZE)
        return false;
    *insn = hl_aarch64_decode(pc, hl_aarch64_bits(segment->bytes + (pc - segment->module.start)));
    return true;
}

const hl_instruction_set hl_aarch64_instruction_set = {.alignment = HL_AARCH64_SIZE,
                                                       .fetch = fetch};
