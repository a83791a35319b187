/* Keeps registers up to date at memory accesses, but only for programs that could tell. */
#ifndef HL_TRACES_RECORDER_TOOL_FAULTS_H
#define HL_TRACES_RECORDER_TOOL_FAULTS_H

#include "traces/recorder/tool/core.h"

/* Before options are read. */
void hl_faults_prepare(void);

/* After every system call. */
void hl_faults_note_syscall(UInt number, const UWord *args, SysRes result);

#endif
