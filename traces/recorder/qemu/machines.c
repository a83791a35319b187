/*
 * A signal frame is a siginfo of 128 bytes and then a ucontext, as each machine's <sys/ucontext.h>
 * lays it out. Arm leaves the siginfo out for a handler without SA_SIGINFO, which returns by
 * sigreturn (119) and not rt_sigreturn (173).
 */
#include "traces/recorder/qemu/machines.h"

#include <string.h>

#include "common/array.h"

static const hl_guest_syscalls generic_syscalls = {
    .exit = 93,
    .exit_group = 94,
    .clone = 220,
    .execve = 221,
    .execveat = 281,
    .mmap = 222,
    .mremap = 216,
    .rt_sigaction = 134,
};

static const hl_guest_syscalls arm_syscalls = {
    .exit = 1,
    .exit_group = 248,
    .clone = 120,
    .execve = 11,
    .execveat = 387,
    .mmap = 192,
    .mremap = 163,
    .rt_sigaction = 174,
};

#define ARM_FRAME(r0) .argument = (r0), .sp = (r0) + 52, .link = (r0) + 56, .pc = (r0) + 60
#define RISCV_FRAME(at, word)                                                                      \
    .pc = (at), .link = (at) + (word), .sp = (at) + 2 * (word), .argument = (at) + 10 * (word)

static const hl_guest_machine machines[] = {
    {
        .name = "aarch64",
        .family = HL_GUEST_AARCH64,
        .word = 8,
        .register_names = {"sp", "x30", "x0"},
        .register_numbers = {31, 30, 0},
        .register_reader = "aarch64_cpu_gdb_read_register",
        .syscalls = &generic_syscalls,
        .frames = {{0xd2801168, ~0U, .argument = 312, .link = 552, .sp = 560, .pc = 568}},
    },
    {
        .name = "arm",
        .family = HL_GUEST_ARM,
        .word = 4,
        .register_names = {"sp", "lr", "r0", "cpsr", "psp"},
        .register_numbers = {13, 14, 0, 25},
        .register_reader = "arm_cpu_gdb_read_register",
        .syscalls = &arm_syscalls,
        .frames =
            {
                {0xe3a07077, ~0U, ARM_FRAME(32)},  /* mov r7, #119 */
                {0x0777f04f, ~0U, ARM_FRAME(32)},  /* mov.w */
                {0x2777, 0xffff, ARM_FRAME(32)},   /* movs */
                {0xe3a070ad, ~0U, ARM_FRAME(160)}, /* mov r7, #173 */
                {0x07adf04f, ~0U, ARM_FRAME(160)},
                {0x27ad, 0xffff, ARM_FRAME(160)},
            },
    },
    {
        .name = "riscv32",
        .family = HL_GUEST_RISCV,
        .word = 4,
        .register_names = {"sp", "ra", "a0"},
        .register_numbers = {2, 1, 10},
        .register_reader = "riscv_cpu_gdb_read_register",
        .syscalls = &generic_syscalls,
        .frames = {{0x08b00893, ~0U, RISCV_FRAME(288, 4)}},
    },
    {
        .name = "riscv64",
        .family = HL_GUEST_RISCV,
        .word = 8,
        .register_names = {"sp", "ra", "a0"},
        .register_numbers = {2, 1, 10},
        .register_reader = "riscv_cpu_gdb_read_register",
        .syscalls = &generic_syscalls,
        .frames = {{0x08b00893, ~0U, RISCV_FRAME(304, 8)}},
    },
};

const hl_guest_machine *hl_guest_machine_named(const char *name)
{
    for (size_t i = 0; i < HL_LENGTH(machines); i++)
        if (strcmp(machines[i].name, name) == 0)
            return &machines[i];
    return NULL;
}
