/* The machines whose programs are recorded under QEMU, and where their libraries are found. */
#ifndef HL_TRACES_RECORDER_FOREIGN_H
#define HL_TRACES_RECORDER_FOREIGN_H

#include <linux/limits.h>

#include "common/error.h"

typedef struct hl_foreign_machine {
    const char *name; /* in traces, and in the names of QEMU's programs */
    unsigned elf_machine, bits;
    const char *system_package; /* Debian's, with its qemu-system */
    const char *libc_package;   /* with its C library, or NULL */
} hl_foreign_machine;

/* NULL if there is no such machine. */
const hl_foreign_machine *hl_foreign_machine_named(const char *name);
const hl_foreign_machine *hl_foreign_machine_numbered(unsigned elf_machine, unsigned bits);

/* The machine that a little-endian ELF file is for, even if it is this one. NULL for other files.
 */
const hl_foreign_machine *hl_foreign_machine_of(const char *path);

/*
 * Finds the folder that has the program's dynamic loader, and so its libraries: `given` unless that
 * is NULL, or else QEMU_LD_PREFIX, the root, or that of a cross toolchain on PATH. Leaves `sysroot`
 * empty if the program is static and none is given.
 */
hl_status hl_foreign_find_sysroot(const char *program, const char *given, char sysroot[PATH_MAX],
                                  hl_error *err);

#endif
