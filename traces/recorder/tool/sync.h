/* The tool's part in `record --sync`: it passes on what the interposing library tells it. */
#ifndef HL_TRACES_RECORDER_TOOL_SYNC_H
#define HL_TRACES_RECORDER_TOOL_SYNC_H

#include "traces/recorder/tool/core.h"

/* Without this, the rest do nothing. */
void hl_sync_start(const HChar *library);

void hl_sync_note_mapping(Addr start, SizeT size);
void hl_sync_note_thread(ThreadId parent, ThreadId child);
void hl_sync_note_syscall(ThreadId id, UInt number, const UWord *args, SysRes result);

/* False if it is not one of requests.h. */
Bool hl_sync_take_request(ThreadId id, const UWord *args, UWord *result);

#endif
