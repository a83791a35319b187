/* Gives each program the arguments and the environment that it would have had without Valgrind. */
#ifndef HL_TRACES_RECORDER_TOOL_STARTUP_H
#define HL_TRACES_RECORDER_TOOL_STARTUP_H

#include "traces/recorder/tool/core.h"

/*
 * Restores the arguments and environment on the new program's stack, and returns its argv.
 * `preload` is the library for --sync, or NULL.
 */
const HChar *const *hl_startup_restore(const HChar *preload);

/*
 * Saves what the next program will need restored. Both are the program's pointers; `path` may be 0.
 */
void hl_startup_before_exec(Addr path, Addr argv);

/* Undoes that. */
void hl_startup_after_failed_exec(void);

#endif
