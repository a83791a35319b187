/* The tool's part in `record --sync`: it passes on what the interposing library tells it. */
#ifndef HL_TRACES_RECORDER_TOOL_SYNC_H
#define HL_TRACES_RECORDER_TOOL_SYNC_H

#include "traces/recorder/tool/core.h"

/* Names the preloaded library's file. Without this call, the other functions send nothing. */
void hl_sync_start(const HChar *library);

/* For each new mapping. If it is the library's code, tells the collector where that lies. */
void hl_sync_note_mapping(Addr start, SizeT size);

/* For each new thread. Sends the parent's CREATE event, which has waited for the child's number. */
void hl_sync_note_thread(ThreadId parent, ThreadId child);

/* After each system call. Reports a futex wait that the library could not see. */
void hl_sync_note_syscall(ThreadId id, UInt number, const UWord *args, SysRes result);

/* Acts on a client request, and sets its result. False if it is not one of requests.h. */
Bool hl_sync_take_request(ThreadId id, const UWord *args, UWord *result);

#endif
