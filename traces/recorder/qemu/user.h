/* Records a Linux program under qemu-user: its threads, system calls, signals, forks and end. */
#ifndef HL_TRACES_RECORDER_QEMU_USER_H
#define HL_TRACES_RECORDER_QEMU_USER_H

#include <stdint.h>

#include "traces/recorder/qemu/settings.h"

/* Registers the callbacks. The settings must last as long as the process. */
bool hl_plugin_follow_program(uint64_t id, const hl_plugin_settings *settings);

#endif
