/*
 * x86-64 and 32-bit x86. Branches are told from the bytes, because the IR that a tool is given has
 * been optimised: a condition may be inverted or gone, an indirect target may have become a
 * constant, and `rep` and `lock` look like loops.
 */
#include "traces/recorder/protocol.h"
#include "traces/recorder/tool/machine.h"

#ifdef VGA_amd64
const HChar hl_machine_name[] = "x86-64";
enum {
    LONG_MODE = 1
};
#else
const HChar hl_machine_name[] = "x86";
enum {
    LONG_MODE = 0
};
#endif

enum {
    MAX_PREFIXES = 14,
    CALL = 0xe8,
    CALL_SIZE = 5
};

static Bool is_prefix(UChar byte)
{
    Bool segment = (byte & 0xe7) == 0x26;
    Bool segment_or_size = byte >= 0x64 && byte <= 0x67;
    Bool lock_or_rep = byte == 0xf0 || byte == 0xf2 || byte == 0xf3;
    Bool rex = LONG_MODE && (byte & 0xf0) == 0x40;
    return segment || segment_or_size || lock_or_rep || rex;
}

/* The mask-register instructions, which AVX-512 adds without its own EVEX prefix. */
static Bool is_mask_opcode(UChar opcode)
{
    return (opcode >= 0x41 && opcode <= 0x4b) || (opcode >= 0x90 && opcode <= 0x99);
}

static UInt classify_undecoded(const UChar *op)
{
    if (op[0] == 0x0f && (op[1] == 0x0b || op[1] == 0xb9 || op[1] == 0xff))
        return HL_EDGE_PLAIN; /* ud2, ud1 and ud0 are meant to be illegal */
    Bool evex = op[0] == 0x62;
    Bool mask = (op[0] == 0xc5 && is_mask_opcode(op[2])) ||
                (op[0] == 0xc4 && (op[1] & 0x1f) == 1 && is_mask_opcode(op[3]));
    return evex || mask ? HL_EDGE_AVX512 : HL_EDGE_UNKNOWN;
}

static UInt classify_group_5(UChar modrm)
{
    UInt operation = modrm >> 3 & 7;
    if (operation == 2 || operation == 3)
        return HL_ICALL;
    return operation == 4 || operation == 5 ? HL_IJUMP : HL_EDGE_PLAIN;
}

UInt hl_machine_classify(const UChar *code, UInt size)
{
    const UChar *op = code;
    while (op - code < MAX_PREFIXES && is_prefix(*op))
        op++;
    if (!size)
        return classify_undecoded(op);

    Bool jcc = (op[0] & 0xf0) == 0x70 || (op[0] == 0x0f && (op[1] & 0xf0) == 0x80);
    Bool loop_or_jcxz = (op[0] & 0xfc) == 0xe0;
    if (jcc || loop_or_jcxz)
        return HL_TAKEN;
    if (op[0] == 0xe9 || op[0] == 0xeb)
        return HL_JUMP;
    if (op[0] == CALL)
        return HL_CALL;
    if ((op[0] & 0xf6) == 0xc2) /* near and far, with and without a count */
        return HL_RET;
    return op[0] == 0xff ? classify_group_5(op[1]) : HL_EDGE_PLAIN;
}

UInt hl_machine_whole_size(const UChar *code, UInt size)
{
    return size;
}

/* `call 1f; 1: pop %reg` is how 32-bit code learns its own address. */
UInt hl_machine_first_size(const UChar *code, UInt size)
{
    return !LONG_MODE && code[0] == CALL && size == CALL_SIZE + 1 ? CALL_SIZE : size;
}

/* On x86 the scheduler leaves a thread as it was. */
void hl_machine_pause(ThreadId id)
{
}

void hl_machine_resume(ThreadId id)
{
}
