/* Gives each program the arguments and the environment that it would have had without Valgrind. */
#ifndef HL_TRACES_RECORDER_TOOL_STARTUP_H
#define HL_TRACES_RECORDER_TOOL_STARTUP_H

#include "traces/recorder/tool/core.h"

/* Mends the new program's stack. Returns its argv. */
const HChar *const *hl_startup_restore(const HChar *preload); /* which may be NULL */

/* Call around an exec, with the program's own pointers. `path` may be 0. */
void hl_startup_before_exec(Addr path, Addr argv);
void hl_startup_after_failed_exec(void);

#endif
