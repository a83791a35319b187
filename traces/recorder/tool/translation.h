/* Tunes how VEX translates code, to win back some of what the added instructions cost. */
#ifndef HL_TRACES_RECORDER_TOOL_TRANSLATION_H
#define HL_TRACES_RECORDER_TOOL_TRANSLATION_H

#include "traces/recorder/tool/core.h"

/* Turns off the optimisations that would merge branches away. Call it after options are read. */
void hl_translation_configure(void);

/* If a conditional branch ends the block, makes that cheaper. Call it before instrumenting. */
void hl_translation_tidy_branch(IRSB *block);

#endif
