/*
 * Without an ELF file, nothing says whether Zcmp and Zcmt replace c.fsdsp, and little whether
 * RV32's c.jal replaces c.addiw. So an instruction is first taken for the one that does not branch,
 * and decoded again if the hart does not go straight on.
 */
#include "traces/import/insn_log.h"

#include <inttypes.h>

hl_status hl_insn_log_start(hl_insn_log *log, hl_import_job *job, unsigned xlen, hl_error *err)
{
    bool has_elf = job->code.segments.count > 0;
    *log = (hl_insn_log){job, has_elf ? job->code.isa : (hl_riscv_isa){xlen, false}, has_elf};
    if (has_elf && job->code.machine != EM_RISCV)
        return hl_fail(err, "it is the log of a RISC-V program, and the ELF file is not one");
    return HL_OK;
}

static void decode_last_again(hl_insn_log *log, hl_hart *hart, uint64_t next)
{
    hl_insn *last = &hart->last;
    if (log->has_elf || hart->state != HL_HART_EXECUTED || last->transfers || next == last->after)
        return;
    hl_insn narrow = hl_riscv_decode((hl_riscv_isa){32, false}, last->pc, last->bits);
    if (hl_insn_has_target(&narrow) && narrow.target == next)
        log->isa.xlen = 32;
    *last = hl_riscv_decode((hl_riscv_isa){log->isa.xlen, true}, last->pc, last->bits);
}

static hl_status check_against_elf(const hl_insn_log *log, const hl_insn *insn, hl_error *err)
{
    hl_insn linked;
    if (!hl_elf_code_fetch(&log->job->code, insn->pc, &linked) || linked.bits == insn->bits)
        return HL_OK;
    return hl_fail(err,
                   "the instruction at 0x%" PRIx64 " is 0x%x, but 0x%x in the ELF file; "
                   "does --elf name the build that ran?",
                   insn->pc, insn->bits, linked.bits);
}

hl_status hl_insn_log_execute(hl_insn_log *log, hl_hart *hart, uint64_t pc, uint32_t bits,
                              hl_error *err)
{
    pc = hl_riscv_address(log->isa, pc);
    decode_last_again(log, hart, pc);
    hl_insn insn = hl_riscv_decode(log->isa, pc, bits);
    HL_TRY(check_against_elf(log, &insn, err));
    return hl_hart_execute(hart, &insn, err);
}

hl_status hl_insn_log_trap(hl_insn_log *log, hl_hart *hart, uint64_t pc, bool is_exception,
                           hl_error *err)
{
    pc = hl_riscv_address(log->isa, pc);
    decode_last_again(log, hart, pc);
    return hl_hart_trap(hart, pc, is_exception, err);
}
