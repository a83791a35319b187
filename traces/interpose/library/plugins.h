/* Sees into plug-ins that are opened with RTLD_DEEPBIND or dlmopen. */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_PLUGINS_H
#define HL_TRACES_INTERPOSE_LIBRARY_PLUGINS_H

#include "traces/interpose/library/unwind.h"

/* Call it at each allocation for as long as hl_self.opening is set. It leaves errno as it was. */
void hl_plugins_follow_loader(hl_caller allocation);

#endif
