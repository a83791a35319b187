/* The offsets are those of the files that QEMU embeds: linux-user/riscv/vdso-32.so and -64.so. */
#include "traces/import/qemu_vdso.h"

enum {
    PAGE = 4096,
    SIZE = 4,        /* of each instruction */
    LI = 0x00000893, /* its operands decide nothing here */
    ECALL = 0x00000073,
    RET = 0x00008067,
    SRET = 0x10200073,
};

/* Each is "li; ecall; ret", or "li; ret". RV32's gettimeofday is longer, and glibc never calls it.
 */
static const struct function {
    unsigned xlen, offset, length;
} functions[] = {
    {64, 0x690, 3}, /* gettimeofday */
    {64, 0x69c, 3}, /* clock_gettime */
    {64, 0x6a8, 3}, /* clock_getres */
    {64, 0x6b4, 3}, /* getcpu */
    {64, 0x6c0, 2}, /* flush_icache */
    {32, 0x550, 3}, /* clock_gettime */
    {32, 0x55c, 3}, /* clock_getres */
    {32, 0x568, 3}, /* getcpu */
    {32, 0x574, 2}, /* flush_icache */
};

static const struct function *function_at(hl_riscv_isa isa, uint64_t offset)
{
    for (const struct function *each = functions; each < functions + HL_LENGTH(functions); each++)
        if (each->xlen == isa.xlen && offset % SIZE == 0 &&
            (offset - each->offset) / SIZE < each->length)
            return each;
    return NULL;
}

/* A run that has been in other unknown code, such as a library or a ROM, may be there again. */
void hl_qemu_vdso_locate(hl_qemu_vdso *vdso, const hl_hart *hart, uint64_t pc)
{
    const hl_import_job *job = hart->pending.job;
    bool knows_the_rest = !job->result.outside && hart->state != HL_HART_NEW;
    bool has_returned =
        hart->state == HL_HART_EXECUTED && hart->last.transfers && hart->last.kind == HL_RET;
    const struct function *function = function_at(job->code.isa, pc % PAGE);
    if (!vdso->page && knows_the_rest && function && function->offset == pc % PAGE)
        vdso->page = pc - pc % PAGE;
    else if (!vdso->sigreturn && hart->handler_count && has_returned &&
             (knows_the_rest || pc % PAGE == 0))
        vdso->sigreturn = pc;
}

bool hl_qemu_vdso_fetch(const hl_qemu_vdso *vdso, hl_riscv_isa isa, uint64_t pc, hl_insn *insn)
{
    const struct function *function = vdso->page ? function_at(isa, pc - vdso->page) : NULL;
    uint32_t bits;
    if (vdso->sigreturn && (pc == vdso->sigreturn || pc == vdso->sigreturn + SIZE)) {
        bits = pc == vdso->sigreturn ? LI : SRET;
    } else if (function) {
        uint64_t place = (pc - vdso->page - function->offset) / SIZE;
        bits = place == 0 ? LI : place + 1 < function->length ? ECALL : RET;
    } else {
        return false;
    }
    *insn = hl_riscv_decode(isa, pc, bits);
    return true;
}
