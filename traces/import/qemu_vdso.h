/*
 * The code that qemu-user adds to a RISC-V program, which no ELF file holds. Signal handlers return
 * to "li a7, 139; ecall". QEMU 7.2 gives that a page of its own; QEMU 10 has it in a vDSO, beside
 * functions for the clock that each make one system call. The log says nothing of where they lie,
 * so that is learnt when the program first gets there.
 */
#ifndef HL_TRACES_IMPORT_QEMU_VDSO_H
#define HL_TRACES_IMPORT_QEMU_VDSO_H

#include "traces/import/hart.h"

/* Zero it. Each address is 0 until it is known. */
typedef struct hl_qemu_vdso {
    uint64_t page;
    uint64_t sigreturn;
} hl_qemu_vdso;

/* Call when the hart comes to pc, and no ELF file holds that. */
void hl_qemu_vdso_locate(hl_qemu_vdso *vdso, const hl_hart *hart, uint64_t pc);

/* False if pc is not in that code. The system call that ends a signal decodes as a trap's return.
 */
bool hl_qemu_vdso_fetch(const hl_qemu_vdso *vdso, hl_riscv_isa isa, uint64_t pc, hl_insn *insn);

#endif
