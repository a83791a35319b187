/* What the RISC-V logs share that give each instruction's bits, so that they need no ELF file. */
#ifndef HL_TRACES_IMPORT_INSN_LOG_H
#define HL_TRACES_IMPORT_INSN_LOG_H

#include "traces/import/hart.h"

typedef struct hl_insn_log {
    hl_import_job *job;
    hl_riscv_isa isa; /* without an ELF file, a guess */
    bool has_elf;
} hl_insn_log;

/* `xlen` is the guess. Fails if there is an ELF file, and it is not for RISC-V. */
hl_status hl_insn_log_start(hl_insn_log *log, hl_import_job *job, unsigned xlen, hl_error *err);

/* As hl_hart_execute. Fails if the ELF file has other bits at that address. */
hl_status hl_insn_log_execute(hl_insn_log *log, hl_hart *hart, uint64_t pc, uint32_t bits,
                              hl_error *err);

/* As hl_hart_trap. */
hl_status hl_insn_log_trap(hl_insn_log *log, hl_hart *hart, uint64_t pc, bool is_exception,
                           hl_error *err);

#endif
