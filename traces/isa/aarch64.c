/* Encodings are those of the Arm Architecture Reference Manual for A-profile, section C4.1. */
#include "traces/isa/aarch64.h"

typedef struct encoding {
    uint32_t mask, value;
    hl_kind kind;
    uint8_t offset_low, offset_width; /* the field that counts instructions to a direct target */
} encoding;

/* The first that matches holds. */
static const encoding encodings[] = {
    {0xfc000000, 0x14000000, HL_JUMP, 0, 26},    /* b */
    {0xfc000000, 0x94000000, HL_CALL, 0, 26},    /* bl */
    {0xff00000e, 0x5400000e, HL_JUMP, 5, 19},    /* b.al, b.nv */
    {0xff000000, 0x54000000, HL_TAKEN, 5, 19},   /* b.cond, bc.cond */
    {0x7e000000, 0x34000000, HL_TAKEN, 5, 19},   /* cbz, cbnz */
    {0x7e000000, 0x36000000, HL_TAKEN, 5, 14},   /* tbz, tbnz */
    {0x7e000000, 0x74000000, HL_TAKEN, 5, 9},    /* cbgt and the other compare-and-branches */
    {0xfeff0000, 0xd61f0000, HL_IJUMP, 0, 0},    /* br, braa, brab, braaz, brabz */
    {0xfeff0000, 0xd63f0000, HL_ICALL, 0, 0},    /* blr, blraa, blrab, blraaz, blrabz */
    {0xffff0000, 0xd65f0000, HL_RET, 0, 0},      /* ret, retaa, retab, retaasppcr, retabsppcr */
    {0xffc0001f, 0x5500001f, HL_RET, 0, 0},      /* retaasppc, retabsppc */
    {0xffdf0000, 0xd69f0000, HL_TRAP_RET, 0, 0}, /* eret, eretaa, eretab, drps */
    {0xffe0001c, 0xd4000000, HL_TRAP, 0, 0},     /* svc, hvc, smc */
    {0xffe0001f, 0xd4200000, HL_TRAP, 0, 0},     /* brk */
};

/* Branches, exceptions and system instructions share one group of encodings. */
static bool may_transfer(uint32_t bits)
{
    return hl_insn_field(bits, 28, 26) == 5;
}

static int64_t offset_of(const encoding *form, uint32_t bits)
{
    if (!form->offset_width)
        return 0;
    unsigned low = form->offset_low, width = form->offset_width;
    int64_t insns = hl_insn_signed(hl_insn_field(bits, low + width - 1, low), width);
    return insns * HL_AARCH64_SIZE;
}

hl_insn hl_aarch64_decode(uint64_t pc, uint32_t bits)
{
    hl_insn insn = {.pc = pc, .after = pc + HL_AARCH64_SIZE, .target = pc, .bits = bits};
    for (unsigned i = 0; may_transfer(bits) && i < sizeof encodings / sizeof *encodings; i++) {
        if ((bits & encodings[i].mask) == encodings[i].value) {
            insn.transfers = true;
            insn.kind = encodings[i].kind;
            insn.target += (uint64_t)offset_of(&encodings[i], bits);
            break;
        }
    }
    return insn;
}

bool hl_aarch64_releases(uint32_t bits)
{
    return (bits & 0x3f408000) == 0x08008000 || /* stlr, stlxr, stlxp, casl, caspl */
           (bits & 0x3fe08000) == 0x08e08000 || /* casal */
           (bits & 0xbfe08000) == 0x08608000 || /* caspal */
           (bits & 0x3f600c00) == 0x38600000 || /* swpl, ldaddl, ldaddal and their kin */
           (bits & 0x3fe00c00) == 0x19000000 || /* stlur */
           (bits & 0xfffff0ff) == 0xd50330bf;   /* dmb */
}
