/* Tells the collector which thread runs, and how signals move it. */
#ifndef HL_TRACES_RECORDER_TOOL_THREADS_H
#define HL_TRACES_RECORDER_TOOL_THREADS_H

#include "traces/recorder/tool/core.h"

void hl_threads_track(void);

/* In a forked child the one thread left becomes thread 1. */
void hl_threads_restart(ThreadId survivor);

UInt hl_threads_number(ThreadId id);

#endif
