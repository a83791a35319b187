/* AArch64. traces/isa tells its branches; what is left is to keep exclusive accesses working. */
#include "traces/isa/aarch64.h"

#include <stddef.h>

#include "traces/recorder/protocol.h"
#include "traces/recorder/tool/machine.h"

#include "libvex_guest_arm64.h"

const HChar hl_machine_name[] = "aarch64";

enum {
    /* How many bytes the latest load-exclusive has reserved; 0 if there is no reservation. */
    RESERVED_AT = offsetof(VexGuestARM64State, guest_LLSC_SIZE)
};

static ULong reserved;

UInt hl_machine_classify(const UChar *code, UInt size)
{
    uint32_t bits = hl_aarch64_bits(code);
    if (!size)
        return bits >> 16 ? HL_EDGE_UNKNOWN : HL_EDGE_PLAIN; /* udf is meant to be illegal */
    hl_insn insn = hl_aarch64_decode((Addr)code, bits);
    return insn.transfers && insn.kind < HL_TRAP ? insn.kind : HL_EDGE_PLAIN;
}

/* A client request, such as a mark, is five instructions. Valgrind gives the size of the first. */
UInt hl_machine_whole_size(const UChar *code, UInt size)
{
    /* ror x12, x12 by 3, 13, 51 and 61; orr x10, x10, x10 */
    static const uint32_t request[] = {0x93cc0d8c, 0x93cc358c, 0x93cccd8c, 0x93ccf58c, 0xaa0a014a};
    for (UInt at = 0; at < sizeof request; at += HL_AARCH64_SIZE)
        if (!size || hl_aarch64_bits(code + at) != request[at / HL_AARCH64_SIZE])
            return size;
    return sizeof request;
}

UInt hl_machine_first_size(const UChar *code, UInt size)
{
    return size ? HL_AARCH64_SIZE : 0;
}

/*
 * A processor may fail every store-exclusive that has another store between it and its load, and
 * the recorder adds one at each branch. So Valgrind is told that this is such a processor. It then
 * keeps the reservation itself, and stores with a compare-and-swap.
 */
void WRAPPER(machine_get_VexArchInfo)(VexArch *architecture, VexArchInfo *info)
{
    WRAPPED(machine_get_VexArchInfo)(architecture, info);
    if (info)
        info->arm64_requires_fallback_LLSC = True;
}

/*
 * The scheduler drops that reservation whenever it runs, as it does to translate a block. The trace
 * would show retries that the program has no reason to make.
 */
void hl_machine_pause(ThreadId id)
{
    VG_(get_shadow_regs_area)(id, (UChar *)&reserved, 0, RESERVED_AT, sizeof reserved);
}

void hl_machine_resume(ThreadId id)
{
    VG_(set_shadow_regs_area)(id, 0, RESERVED_AT, sizeof reserved, (const UChar *)&reserved);
}
