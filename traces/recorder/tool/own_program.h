/* Makes an exec of /proc/self/exe run the program. To the kernel, that name means this tool. */
#ifndef HL_TRACES_RECORDER_TOOL_OWN_PROGRAM_H
#define HL_TRACES_RECORDER_TOOL_OWN_PROGRAM_H

#include "traces/recorder/tool/core.h"

/* Notes which file the program is. Call it before the program runs. */
void hl_own_program_find(void);

#endif
