/* Keeps registers up to date at memory accesses, but only for programs that could tell. */
#ifndef HL_TRACES_RECORDER_TOOL_FAULTS_H
#define HL_TRACES_RECORDER_TOOL_FAULTS_H

#include "traces/recorder/tool/core.h"

/* Sets how precise registers are at first. Call it before options are read. */
void hl_faults_prepare(void);

/* Call it after every system call, so that it sees the program install a handler for faults. */
void hl_faults_note_syscall(UInt number, const UWord *args, SysRes result);

#endif
