/* Records firmware under qemu-system. Each processor is a thread. */
#ifndef HL_TRACES_RECORDER_QEMU_SYSTEM_H
#define HL_TRACES_RECORDER_QEMU_SYSTEM_H

#include <stdint.h>

#include "traces/recorder/qemu/settings.h"

/* Announces the firmware's modules, and registers the callbacks. Needs the lock. */
bool hl_plugin_follow_system(uint64_t id, const hl_plugin_settings *settings, size_t cpus);

#endif
