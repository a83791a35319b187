/* Encodings are those of the Arm Architecture Reference Manuals: A32, T32, and Armv8.1-M's loops.
 */
#include "traces/isa/arm.h"

enum {
    SP = 13,
    LR = 14,
    PC = 15,
    ALWAYS = 14,        /* as a condition */
    UNCONDITIONAL = 15, /* in its place, marks another group of encodings */
};

/* What an instruction does if its condition holds. The offset is from pc as that reads it. */
typedef struct effect {
    bool transfers;
    hl_kind kind;
    int32_t offset;
    bool from_word; /* pc is first rounded down to a multiple of 4 */
} effect;

static const effect none = {0};

static effect direct(hl_kind kind, int32_t offset)
{
    return (effect){.transfers = true, .kind = kind, .offset = offset};
}

static effect indirect(hl_kind kind)
{
    return direct(kind, 0);
}

static effect return_if(bool returns)
{
    return indirect(returns ? HL_RET : HL_IJUMP);
}

static bool bit(uint32_t bits, unsigned number)
{
    return bits >> number & 1;
}

static int32_t arm_offset(uint32_t bits)
{
    return hl_insn_signed(hl_insn_field(bits, 23, 0) << 2, 26);
}

static effect decode_unconditional(uint32_t bits)
{
    if (hl_insn_field(bits, 27, 25) == 5) /* blx */
        return direct(HL_CALL, arm_offset(bits) + 2 * bit(bits, 24));
    return (bits & 0xfe50ffff) == 0xf8100a00 ? indirect(HL_TRAP_RET) : none; /* rfe */
}

/* These lie where a comparison that sets no flags would. */
static effect decode_miscellaneous(uint32_t bits)
{
    uint32_t form = bits & 0x0ffffff0;
    if (form == 0x012fff10 || form == 0x012fff20) /* bx, bxj */
        return return_if(hl_insn_field(bits, 3, 0) == LR);
    if (form == 0x012fff30) /* blx */
        return indirect(HL_ICALL);
    if ((bits & 0x0fffffff) == 0x0160006e) /* eret */
        return indirect(HL_TRAP_RET);
    return (bits & 0x0f9000f0) == 0x01000070 ? indirect(HL_TRAP) : none; /* bkpt, hvc, smc, hlt */
}

static effect decode_data_processing(uint32_t bits)
{
    bool multiplies_or_loads = !bit(bits, 25) && bit(bits, 7) && bit(bits, 4);
    if (hl_insn_field(bits, 24, 23) == 2)
        return decode_miscellaneous(bits);
    if (multiplies_or_loads || hl_insn_field(bits, 15, 12) != PC)
        return none;
    if (bit(bits, 20)) /* subs pc, lr */
        return indirect(HL_TRAP_RET);
    return return_if((bits & 0x0fffffff) == 0x01a0f00e); /* mov pc, lr */
}

static effect decode_load(uint32_t bits)
{
    bool is_media = bit(bits, 25) && bit(bits, 4);
    if (is_media || (bits & 0x0050f000) != 0x0010f000) /* a word, loaded, into pc */
        return none;
    return return_if(hl_insn_field(bits, 19, 16) == SP);
}

/* Code with APCS frames returns by `ldmdb fp, {fp, sp, pc}`. */
static effect decode_load_multiple(uint32_t bits)
{
    if (!bit(bits, 20) || !bit(bits, PC))
        return none;
    if (bit(bits, 22))
        return indirect(HL_TRAP_RET);
    return return_if(hl_insn_field(bits, 19, 16) == SP || bit(bits, SP));
}

static effect decode_arm(uint32_t bits)
{
    if (bits >> 28 == UNCONDITIONAL)
        return decode_unconditional(bits);
    switch (hl_insn_field(bits, 27, 25)) {
    case 0:
    case 1:
        return decode_data_processing(bits);
    case 2:
    case 3:
        return decode_load(bits);
    case 4:
        return decode_load_multiple(bits);
    case 5:
        return direct(bit(bits, 24) ? HL_CALL : HL_JUMP, arm_offset(bits));
    default:
        return hl_insn_field(bits, 27, 24) == 15 ? indirect(HL_TRAP) : none; /* svc */
    }
}

static effect decode_narrow(uint32_t bits)
{
    uint32_t top = bits >> 8, rm = hl_insn_field(bits, 6, 3);
    if (top >> 4 == 0xd && (top & 15) < ALWAYS)
        return direct(HL_TAKEN, hl_insn_signed(hl_insn_field(bits, 7, 0) << 1, 9));
    if (top >> 3 == 0x1c)
        return direct(HL_JUMP, hl_insn_signed(hl_insn_field(bits, 10, 0) << 1, 12));
    if ((top & 0xf5) == 0xb1) /* cbz, cbnz */
        return direct(HL_TAKEN,
                      (int32_t)(hl_insn_field(bits, 9, 9) << 6 | hl_insn_field(bits, 7, 3) << 1));
    if (top == 0x47) /* blx, bx */
        return bit(bits, 7) ? indirect(HL_ICALL) : return_if(rm == LR);
    if ((bits & 0xfd87) == 0x4487) /* mov pc, add pc */
        return return_if(top == 0x46 && rm == LR);
    if (top == 0xbd) /* pop */
        return indirect(HL_RET);
    return top == 0xdf || top == 0xbe ? indirect(HL_TRAP) : none; /* svc, bkpt */
}

static int32_t long_offset(uint32_t first, uint32_t second)
{
    uint32_t sign = bit(first, 10);
    return hl_insn_signed(sign << 24 | (uint32_t)(bit(second, 13) == sign) << 23 |
                              (uint32_t)(bit(second, 11) == sign) << 22 |
                              hl_insn_field(first, 9, 0) << 12 | hl_insn_field(second, 10, 0) << 1,
                          25);
}

static int32_t conditional_offset(uint32_t first, uint32_t second)
{
    return hl_insn_signed(hl_insn_field(first, 10, 10) << 20 | hl_insn_field(second, 11, 11) << 19 |
                              hl_insn_field(second, 13, 13) << 18 |
                              hl_insn_field(first, 5, 0) << 12 | hl_insn_field(second, 10, 0) << 1,
                          21);
}

/* wls skips a loop, and le closes one. The rest of their group does not branch. */
static effect decode_loop(uint32_t first, uint32_t second)
{
    int32_t distance =
        (int32_t)(hl_insn_field(second, 10, 1) << 2 | hl_insn_field(second, 11, 11) << 1);
    if ((first & 0xff80) != 0xf000 || bit(second, 13))
        return none;
    if (hl_insn_field(first, 3, 0) != PC)
        return direct(HL_TAKEN, distance);
    return direct(first == 0xf02f ? HL_JUMP : HL_TAKEN, -distance); /* with no count, for ever */
}

static effect decode_wide_control(uint32_t first, uint32_t second)
{
    if (bit(second, 12))
        return direct(bit(second, 14) ? HL_CALL : HL_JUMP, long_offset(first, second));
    if (bit(second, 14) && bit(second, 0))
        return decode_loop(first, second);
    if (bit(second, 14)) /* blx */
        return (effect){true, HL_CALL, long_offset(first, second), true};
    if (hl_insn_field(first, 9, 6) < ALWAYS)
        return direct(HL_TAKEN, conditional_offset(first, second));
    if (first == 0xf3de) /* subs pc, lr; eret */
        return indirect(HL_TRAP_RET);
    if ((first & 0xfff0) == 0xf3c0) /* bxj */
        return return_if(hl_insn_field(first, 3, 0) == LR);
    return (first & 0xffe0) == 0xf7e0 && !bit(second, 13) ? indirect(HL_TRAP) : none; /* hvc, smc */
}

static effect decode_wide(uint32_t first, uint32_t second)
{
    uint32_t multiple = first & 0xffd0;
    bool loads_multiple = (multiple == 0xe890 || multiple == 0xe910) && bit(second, PC);
    bool loads_one = (first & 0xff70) == 0xf850 && second >> 12 == PC;
    if (first >> 11 == 0x1e && bit(second, 15))
        return decode_wide_control(first, second);
    if (loads_multiple || loads_one)
        return return_if(hl_insn_field(first, 3, 0) == SP);
    if ((first & 0xfff0) == 0xe8d0 && (second & 0xffe0) == 0xf000) /* tbb, tbh */
        return indirect(HL_IJUMP);
    bool is_rfe = (multiple == 0xe810 || multiple == 0xe990) && second == 0xc000;
    return is_rfe ? indirect(HL_TRAP_RET) : none;
}

/* Returns the condition of a Thumb instruction, and moves past it. */
static uint32_t step_it_block(hl_arm_state *state, uint32_t bits)
{
    uint32_t it = state->it;
    if (bits >> 8 == 0xbf && bits & 15)
        state->it = (uint8_t)bits;
    else
        state->it = it & 7 ? (uint8_t)((it & 0xe0) | (it << 1 & 0x1f)) : 0;
    return it & 15 ? it >> 4 : ALWAYS;
}

hl_arm_state hl_arm_state_of(uint32_t psr)
{
    uint32_t it = hl_insn_field(psr, 15, 10) << 2 | hl_insn_field(psr, 26, 25);
    return (hl_arm_state){.thumb = bit(psr, 5) || bit(psr, 24), .it = (uint8_t)it};
}

hl_insn hl_arm_decode(hl_arm_state *state, uint64_t pc, uint32_t bits)
{
    unsigned size = hl_arm_size(*state, bits);
    if (size == 2)
        bits &= UINT16_MAX;
    effect does = !state->thumb ? decode_arm(bits)
                  : size == 2   ? decode_narrow(bits)
                                : decode_wide(bits & UINT16_MAX, bits >> 16);
    uint32_t condition = state->thumb ? step_it_block(state, bits) : bits >> 28;
    bool conditional = does.transfers && condition < ALWAYS;
    uint32_t base = ((uint32_t)pc + (state->thumb ? 4 : 8)) & (does.from_word ? ~3U : ~0U);
    hl_insn insn = {
        .pc = pc,
        .after = (uint32_t)(pc + size),
        .target = base + (uint32_t)does.offset,
        .bits = bits,
        .transfers = does.transfers,
        .kind = conditional && does.kind == HL_JUMP ? HL_TAKEN : does.kind,
    };
    insn.may_skip = conditional && insn.kind != HL_TAKEN;
    if (!hl_insn_has_target(&insn))
        insn.target = pc;
    return insn;
}
