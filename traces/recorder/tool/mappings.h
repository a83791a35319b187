/* Tells the collector of each executable mapping, when its code is first about to run. */
#ifndef HL_TRACES_RECORDER_TOOL_MAPPINGS_H
#define HL_TRACES_RECORDER_TOOL_MAPPINGS_H

#include "traces/recorder/tool/core.h"

void hl_mappings_track(void);
void hl_mappings_announce(Addr code);

#endif
