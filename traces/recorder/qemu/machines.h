/* What the plug-in must know of each machine, besides its instructions: registers, and Linux's ABI.
 */
#ifndef HL_TRACES_RECORDER_QEMU_MACHINES_H
#define HL_TRACES_RECORDER_QEMU_MACHINES_H

#include <stdint.h>

typedef enum hl_guest_family {
    HL_GUEST_AARCH64,
    HL_GUEST_ARM,
    HL_GUEST_RISCV,
} hl_guest_family;

typedef enum hl_guest_register {
    HL_GUEST_SP,
    HL_GUEST_LINK,     /* the return address */
    HL_GUEST_ARGUMENT, /* a function's first */
    HL_GUEST_PSR,      /* 32-bit Arm only */
    HL_GUEST_PSP,      /* M-profile Arm only */
    HL_GUEST_REGISTERS,
} hl_guest_register;

/* The numbers of the system calls that matter to a recording. */
typedef struct hl_guest_syscalls {
    int exit, exit_group, clone, execve, execveat, mmap, mremap, rt_sigaction;
} hl_guest_syscalls;

/* One form of signal frame. The offsets of saved registers are from the handler's first sp. */
typedef struct hl_guest_frame {
    uint32_t trampoline, mask; /* the first instruction of the code to which its handler returns */
    uint16_t pc, sp, link, argument;
} hl_guest_frame;

enum {
    HL_GUEST_FRAME_FORMS = 6
};

typedef struct hl_guest_machine {
    const char *name; /* as in a trace's origin */
    hl_guest_family family;
    unsigned word; /* bytes */

    /* By hl_guest_register: as GDB knows them. */
    const char *register_names[HL_GUEST_REGISTERS];
    int register_numbers[HL_GUEST_REGISTERS];
    const char *register_reader; /* the function of QEMU's GDB stub that takes those numbers */

    const hl_guest_syscalls *syscalls;
    hl_guest_frame frames[HL_GUEST_FRAME_FORMS]; /* those not in use are zero */
} hl_guest_machine;

/* NULL if there is none of that name. */
const hl_guest_machine *hl_guest_machine_named(const char *name);

#endif
