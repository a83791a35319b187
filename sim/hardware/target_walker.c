/*
 * The driver's hl_block_walk. build.mk joins this file and those that it needs into the one that a
 * handoff has, driver/hl_block_walk.c, so all of them must be freestanding C99.
 */
#include "rtl/driver/hl_block.h"
#include "sim/hardware/path_follower.h"
#include "traces/isa/riscv.h"

typedef struct target_code {
    const hl_block_code *given;
    hl_riscv_isa isa;
} target_code;

/* Reads nothing outside the code. */
static bool fetch_from_memory(const target_code *code, uint64_t pc, hl_insn *insn)
{
    uint64_t offset = pc - code->given->address;
    if (offset >= code->given->size || pc % 2)
        return false;
    const uint8_t *bytes = (const uint8_t *)code->given->bytes + (size_t)offset;
    unsigned size = hl_riscv_size(bytes[0]);
    if (size > code->given->size - offset)
        return false;
    uint32_t bits = 0;
    while (size--)
        bits = bits << 8 | bytes[size];
    *insn = hl_riscv_decode(code->isa, pc, bits);
    hl_riscv_assume_retirq(insn);
    return true;
}

/* Returns how many blocks the path has, or 0 if the follower's head does not fit. */
static unsigned list_blocks(const target_code *code, hl_follower follower, uint64_t *blocks,
                            unsigned room)
{
    unsigned count = 0;
    bool begins_block = true;
    hl_insn insn;
    for (uint64_t pc = follower.head; fetch_from_memory(code, pc, &insn) && insn.after > pc;) {
        if (begins_block && count++ < room)
            blocks[count - 1] = pc;
        begins_block = false;
        pc = insn.after;
        if (!insn.transfers)
            continue;
        hl_branch branch;
        hl_fit fit = hl_follower_take(&follower, &insn, &branch);
        if (fit != HL_FIT_UNDECIDED)
            return fit == HL_FITS ? count : 0;
        begins_block = hl_kind_stays_in_frame(branch.kind);
        pc = begins_block ? branch.next : pc;
    }
    return 0;
}

/* Writes from the end of `text` backwards, and returns where the outcomes start. */
static const char *spell_outcomes(uint64_t signature, char text[64])
{
    char *at = &text[63];
    for (*at = '\0'; signature > 1; signature >>= 1)
        *--at = signature & 1 ? 'T' : 'N';
    return at;
}

static hl_follower follower_for(const hl_block *block)
{
    hl_follower follower = {.closed_only = hl_block_read(block, HL_BLOCK_CLOSED_ONLY)};
    if (block->version > 1) {
        follower.rule.scope = (hl_path_scope)hl_block_read(block, HL_BLOCK_SCOPE);
        if (hl_block_read(block, HL_BLOCK_CUT_PATHS))
            follower.rule.most_outcomes = block->signature_bits - 1;
    }
    for (uint32_t bit = 0; bit < block->head_bits; bit++)
        follower.head_mask = follower.head_mask << 1 | 1;
    return follower;
}

unsigned hl_block_walk(const hl_block *block, const hl_block_entry *entry,
                       const hl_block_code *code, uint64_t *blocks, unsigned room)
{
    if (entry->folded || !entry->signature)
        return 0;
    char text[64];
    target_code target = {code,
                          {hl_block_read(block, HL_BLOCK_PC_BITS) > 32 ? 64 : 32, code->has_zcm}};
    hl_follower tried = follower_for(block);
    tried.outcomes = spell_outcomes(entry->signature, text);

    /* Each address that ends in the head's bits is tried, and only one may fit. */
    unsigned count = 0;
    uint64_t mask = tried.head_mask;
    for (uint64_t at = (entry->head - code->address) & mask; at < code->size; at += mask + 1) {
        tried.head = code->address + at;
        unsigned found = list_blocks(&target, tried, blocks, count ? 0 : room);
        if (found && count)
            return 0;
        count += found;
        if (mask >= code->size)
            break;
    }
    return count;
}
