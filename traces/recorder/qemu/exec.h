/*
 * qemu-user hands an exec to the kernel, which would run the program unrecorded, or not at all if
 * it is foreign. So the plug-in execs hotloop, which starts the program under the recorder that
 * suits it.
 */
#ifndef HL_TRACES_RECORDER_QEMU_EXEC_H
#define HL_TRACES_RECORDER_QEMU_EXEC_H

#include <stdint.h>

#include "traces/recorder/qemu/settings.h"

/* The arguments of execveat. The last three are addresses in the guest. */
typedef struct hl_guest_exec {
    int folder;
    uint64_t path, argv, envp;
} hl_guest_exec;

/* Returns if the exec would fail or cannot be followed. QEMU then tries it as the program asked. */
void hl_guest_exec_follow(const hl_plugin_settings *settings, hl_guest_exec call);

#endif
