/* Each block is decoded with traces/isa, and its edges are those of its last instruction. */
#include "traces/recorder/qemu/blocks.h"

#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "traces/isa/aarch64.h"
#include "traces/isa/arm.h"
#include "traces/isa/riscv.h"
#include "traces/recorder/qemu/guest.h"
#include "traces/recorder/qemu/sender.h"

#define ARM_KERNEL_HELPERS 0xffff0000U

/* The instructions of marks.h. Arm's are pairs, aligned so that they lie in one page. */
static const struct {
    hl_guest_family family;
    uint32_t first; /* as hl_insn has it */
    unsigned size;  /* of `start` and `stop`, which begin with that */
    uint64_t start, stop;
} marks[] = {
    {HL_GUEST_AARCH64, 0xd289099f, 4, 0xd289099f, 0},
    {HL_GUEST_AARCH64, 0xd28909bf, 4, 0, 0xd28909bf},
    {HL_GUEST_RISCV, 0x48c02013, 4, 0x48c02013, 0},
    {HL_GUEST_RISCV, 0x48d02013, 4, 0, 0x48d02013},
    {HL_GUEST_ARM, 0xe1a0b00b, 8, 0xe1a09009e1a0b00b, 0xe1a0a00ae1a0b00b},
    {HL_GUEST_ARM, 0x46db, 4, 0x46c946db, 0x46d246db},
};

static hl_tb *newest;

static void watch_for_mark(qemu_insn *insn, const hl_insn *decoded, qemu_on_run *on_mark)
{
    for (size_t i = 0; i < HL_LENGTH(marks); i++) {
        if (marks[i].first != decoded->bits || marks[i].family != hl_guest->family)
            continue;
        uint64_t code = decoded->bits;
        const void *host = qemu_plugin_insn_haddr(insn);
        if (host && decoded->pc % marks[i].size == 0)
            memcpy(&code, host, marks[i].size);
        if (code == marks[i].start || code == marks[i].stop)
            qemu_plugin_register_vcpu_insn_exec_cb(insn, on_mark, 0,
                                                   code == marks[i].start ? insn : NULL);
    }
}

/* Zcmp and Zcmt reuse encodings, and only QEMU knows whether the core has them. */
static hl_insn decode_riscv(const qemu_insn *insn, uint64_t pc, uint32_t bits, bool is_last)
{
    hl_riscv_isa isa = {.xlen = 8 * hl_guest->word};
    hl_insn plain = hl_riscv_decode(isa, pc, bits);
    if (plain.transfers || !is_last)
        return plain;
    isa.has_zcm = true;
    hl_insn zcm = hl_riscv_decode(isa, pc, bits);
    char *text = zcm.transfers ? qemu_plugin_insn_disas(insn) : NULL;
    bool is_zcm = text && strstr(text, "cm.");
    free(text);
    return is_zcm ? zcm : plain;
}

/* Linux's helpers for old Arm cores have no code under qemu-user, which acts for them and returns.
 */
static hl_insn decode_arm(hl_arm_state *state, uint64_t pc, uint32_t bits)
{
    const uint32_t bx_lr = 0xe12fff1e;
    return hl_arm_decode(state, pc, !bits && pc >= ARM_KERNEL_HELPERS ? bx_lr : bits);
}

static hl_insn decode(const qemu_insn *insn, hl_arm_state *state, bool is_last)
{
    uint64_t pc = qemu_plugin_insn_vaddr(insn);
    uint32_t bits = hl_guest_fetch(insn);
    switch (hl_guest->family) {
    case HL_GUEST_AARCH64:
        return hl_aarch64_decode(pc, bits);
    case HL_GUEST_ARM:
        return decode_arm(state, pc, bits);
    default:
        return decode_riscv(insn, pc, bits, is_last);
    }
}

static uint32_t define(const hl_tb *block, uint32_t kind, uint64_t next)
{
    return hl_sender_define((hl_edge){block->last.pc, next, block->insns, kind});
}

static void add_way(hl_tb *block, int way, uint32_t kind, uint64_t next)
{
    block->next[way] = next;
    block->words[way] = define(block, kind, next);
}

/* A system call is no branch. If it is a trap, as in firmware, that is told apart. */
static void define_edges(hl_tb *block)
{
    const hl_insn *last = &block->last;
    bool conditional = last->kind == HL_TAKEN || last->may_skip;
    block->next[HL_TB_TARGET] = block->next[HL_TB_AFTER] = HL_TB_NOWHERE;
    if (!last->transfers || last->kind == HL_TRAP)
        add_way(block, HL_TB_AFTER, HL_EDGE_PLAIN, last->after);
    else if (!hl_insn_has_target(last))
        block->indirect = define(block, last->kind, 0) | 1;
    else if (last->target != last->after)
        add_way(block, HL_TB_TARGET, last->kind, last->target);
    else if (!conditional)
        add_way(block, HL_TB_AFTER, HL_JUMP, last->after);
    if (last->transfers && last->kind != HL_TRAP && conditional)
        add_way(block, HL_TB_AFTER, HL_NOT_TAKEN, last->after);
}

hl_tb *hl_tb_create(qemu_tb *translation, qemu_on_run *on_mark)
{
    size_t insns = qemu_plugin_tb_n_insns(translation);
    hl_tb *block = hl_guest_allocated(calloc(1, sizeof *block + insns));
    hl_arm_state state = {0};
    if (hl_guest->family == HL_GUEST_ARM)
        state = hl_arm_state_of((uint32_t)hl_guest_read_register(HL_GUEST_PSR));
    for (size_t i = 0; i < insns; i++) {
        qemu_insn *insn = qemu_plugin_tb_get_insn(translation, i);
        block->last = decode(insn, &state, i + 1 == insns);
        block->sizes[i] = (uint8_t)(block->last.after - block->last.pc);
        if (!i)
            block->key = block->start = block->last.pc;
        watch_for_mark(insn, &block->last, on_mark);
    }
    block->insns = (uint32_t)insns;
    define_edges(block);
    block->older = newest;
    return newest = block;
}

hl_tb *hl_tb_newest(void)
{
    return newest;
}

/* `cuts` has a word for each count of instructions less one, or 0: the first edge is no cut. */
uint32_t hl_tb_cut(hl_tb *block, uint64_t pc)
{
    hl_edge edge = {.next = block->start, .kind = HL_EDGE_PLAIN};
    do {
        edge.pc = edge.next;
        edge.next += block->sizes[edge.insns++];
    } while (edge.next < pc && edge.insns < block->insns);

    hl_sender_lock();
    if (!block->cuts)
        block->cuts = hl_guest_allocated(calloc(block->insns, sizeof *block->cuts));
    if (!block->cuts[edge.insns - 1])
        block->cuts[edge.insns - 1] = hl_sender_define(edge);
    uint32_t word = block->cuts[edge.insns - 1];
    hl_sender_unlock();
    return word;
}
