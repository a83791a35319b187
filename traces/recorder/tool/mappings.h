/* Tells the collector of each executable mapping, when its code is first about to run. */
#ifndef HL_TRACES_RECORDER_TOOL_MAPPINGS_H
#define HL_TRACES_RECORDER_TOOL_MAPPINGS_H

#include "traces/recorder/tool/core.h"

/* Registers for Valgrind's events on mappings. Call it once, at the start. */
void hl_mappings_track(void);

/* Sends the mapping that holds this address, unless the collector knows it already. */
void hl_mappings_report(Addr code);

#endif
