/* 32-bit Arm and Thumb, decoded as the recorder decodes them. The file's symbols say which is
 * where. */
#include "traces/isa/arm.h"

#include "sim/hardware/isa/instruction_set.h"

static bool decode(const hl_elf_code *code, hl_arm_state *state, uint64_t pc, hl_insn *insn)
{
    const hl_elf_segment *segment = hl_elf_code_segment(code, pc);
    if (!segment || pc % (state->thumb ? 2 : 4))
        return false;
    const uint8_t *bytes = segment->bytes + (pc - segment->module.start);
    uint64_t left = segment->module.end - pc;
    uint32_t bits = 0;
    for (unsigned i = 0; i < sizeof bits && i < left; i++)
        bits |= (uint32_t)bytes[i] << 8 * i;
    if (hl_arm_size(*state, bits) > left)
        return false;
    *insn = hl_arm_decode(state, pc, bits);
    return true;
}

/* An IT block is taken whole, since it gives its condition to the branch that may end it. */
static bool fetch(const hl_elf_code *code, uint64_t pc, hl_insn *insn)
{
    hl_arm_state state = {.thumb = hl_thumb_map_is_thumb(&code->thumb, pc)};
    while (decode(code, &state, pc, insn)) {
        if (insn->transfers || !state.it)
            return true;
        pc = insn->after;
    }
    return false;
}

const hl_instruction_set hl_arm_instruction_set = {.alignment = 2, .fetch = fetch};
