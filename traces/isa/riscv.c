/* Encodings and offsets are those of the RISC-V unprivileged and privileged specifications. */
#include "traces/isa/riscv.h"

enum {
    OPCODE_BRANCH = 0x63,
    OPCODE_JALR = 0x67,
    OPCODE_JAL = 0x6f,
    OPCODE_SYSTEM = 0x73,

    ECALL = 0x00000073,
    EBREAK = 0x00100073,
    URET = 0x00200073,
    SRET = 0x10200073,
    MRET = 0x30200073,
    MNRET = 0x70200073,
    DRET = 0x7b200073,
    C_EBREAK = 0x9002,

    RA = 1,
    T0 = 5,
    FIRST_LINKING_ENTRY = 32, /* of the Zcmt table: cm.jt below it, cm.jalt from it on */
};

/* What an instruction does, apart from where it lies. */
typedef struct effect {
    bool transfers;
    hl_kind kind;
    int32_t offset;
} effect;

static const effect none = {0};

static int32_t branch_offset(uint32_t bits)
{
    return hl_insn_signed(hl_insn_field(bits, 31, 31) << 12 | hl_insn_field(bits, 7, 7) << 11 |
                              hl_insn_field(bits, 30, 25) << 5 | hl_insn_field(bits, 11, 8) << 1,
                          13);
}

static int32_t jump_offset(uint32_t bits)
{
    return hl_insn_signed(hl_insn_field(bits, 31, 31) << 20 | hl_insn_field(bits, 19, 12) << 12 |
                              hl_insn_field(bits, 20, 20) << 11 | hl_insn_field(bits, 30, 21) << 1,
                          21);
}

static int32_t compressed_branch_offset(uint32_t bits)
{
    return hl_insn_signed(hl_insn_field(bits, 12, 12) << 8 | hl_insn_field(bits, 6, 5) << 6 |
                              hl_insn_field(bits, 2, 2) << 5 | hl_insn_field(bits, 11, 10) << 3 |
                              hl_insn_field(bits, 4, 3) << 1,
                          9);
}

static int32_t compressed_jump_offset(uint32_t bits)
{
    return hl_insn_signed(hl_insn_field(bits, 12, 12) << 11 | hl_insn_field(bits, 8, 8) << 10 |
                              hl_insn_field(bits, 10, 9) << 8 | hl_insn_field(bits, 6, 6) << 7 |
                              hl_insn_field(bits, 7, 7) << 6 | hl_insn_field(bits, 2, 2) << 5 |
                              hl_insn_field(bits, 11, 11) << 4 | hl_insn_field(bits, 5, 3) << 1,
                          12);
}

static bool is_link(uint32_t number)
{
    return number == RA || number == T0;
}

/* A jump from one link register to the other swaps coroutines, and leaves the depth as it is. */
static effect register_jump(uint32_t rd, uint32_t rs1)
{
    if (is_link(rd))
        return (effect){true, is_link(rs1) && rs1 != rd ? HL_IJUMP : HL_ICALL, 0};
    return (effect){true, is_link(rs1) ? HL_RET : HL_IJUMP, 0};
}

static effect decode_full(uint32_t bits)
{
    uint32_t rd = hl_insn_field(bits, 11, 7);
    switch (hl_insn_field(bits, 6, 0)) {
    case OPCODE_BRANCH:
        return (effect){true, HL_TAKEN, branch_offset(bits)};
    case OPCODE_JAL:
        return (effect){true, is_link(rd) ? HL_CALL : HL_JUMP, jump_offset(bits)};
    case OPCODE_JALR:
        return hl_insn_field(bits, 14, 12) ? none : register_jump(rd, hl_insn_field(bits, 19, 15));
    default:
        break;
    }
    if (bits == ECALL || bits == EBREAK)
        return (effect){true, HL_TRAP, 0};
    if (bits == MRET || bits == SRET || bits == URET || bits == MNRET || bits == DRET)
        return (effect){true, HL_TRAP_RET, 0};
    return none;
}

static effect decode_zcm(uint32_t bits)
{
    if (hl_insn_field(bits, 12, 10) == 0)
        return (effect){true, hl_insn_field(bits, 9, 2) < FIRST_LINKING_ENTRY ? HL_IJUMP : HL_ICALL,
                        0};
    if (hl_insn_field(bits, 12, 10) == 7 && !hl_insn_field(bits, 8, 8)) /* cm.popretz, cm.popret */
        return (effect){true, HL_RET, 0};
    return none;
}

static effect decode_compressed(hl_riscv_isa isa, uint32_t bits)
{
    uint32_t rs1 = hl_insn_field(bits, 11, 7);
    switch (hl_insn_field(bits, 1, 0) << 4 | hl_insn_field(bits, 15, 13)) { /* quadrant, funct3 */
    case 0x11: /* c.jal; c.addiw on RV64 */
        return isa.xlen == 32 ? (effect){true, HL_CALL, compressed_jump_offset(bits)} : none;
    case 0x15: /* c.j */
        return (effect){true, HL_JUMP, compressed_jump_offset(bits)};
    case 0x16: /* c.beqz */
    case 0x17: /* c.bnez */
        return (effect){true, HL_TAKEN, compressed_branch_offset(bits)};
    case 0x24: /* c.jr and c.jalr, which have no rs2 */
        if (bits == C_EBREAK)
            return (effect){true, HL_TRAP, 0};
        return rs1 && !hl_insn_field(bits, 6, 2)
                   ? register_jump(hl_insn_field(bits, 12, 12) ? RA : 0, rs1)
                   : none;
    case 0x25:
        return isa.has_zcm ? decode_zcm(bits) : none;
    default:
        return none;
    }
}

bool hl_riscv_is_custom(uint32_t bits)
{
    uint32_t opcode = hl_insn_field(bits, 6, 0);
    if (opcode == OPCODE_SYSTEM) /* vendors have bit 31 of those that access no CSR */
        return !hl_insn_field(bits, 14, 12) && hl_insn_field(bits, 31, 31);
    return opcode == 0x0b || opcode == 0x2b || opcode == 0x5b || opcode == 0x7b; /* custom-0 to 3 */
}

hl_insn hl_riscv_decode(hl_riscv_isa isa, uint64_t pc, uint32_t bits)
{
    unsigned size = hl_riscv_size(bits);
    if (size == 2)
        bits &= UINT16_MAX;
    effect does = size == 2 ? decode_compressed(isa, bits) : decode_full(bits);
    return (hl_insn){
        .pc = pc,
        .after = hl_riscv_address(isa, pc + size),
        .target = hl_riscv_address(isa, pc + (uint64_t)(int64_t)does.offset),
        .bits = bits,
        .transfers = does.transfers,
        .kind = does.kind,
    };
}
