/* All that the recorder knows of an instruction set. A build has either x86.c or aarch64.c. */
#ifndef HL_TRACES_RECORDER_TOOL_MACHINE_H
#define HL_TRACES_RECORDER_TOOL_MACHINE_H

#include "traces/recorder/tool/core.h"

extern const HChar hl_machine_name[];

/*
 * The edge kind (protocol.h) of the instruction at `code`: HL_TAKEN for any conditional branch,
 * HL_EDGE_PLAIN for what is no branch. `size` is 0 if Valgrind could not decode it.
 */
UInt hl_machine_classify(const UChar *code, UInt size);

/* The bytes that Valgrind has read at `code`, where it says that they are `size`. */
UInt hl_machine_whole_size(const UChar *code, UInt size);

/* Valgrind reads a few sequences as one instruction. The size of the first in these bytes. */
UInt hl_machine_first_size(const UChar *code, UInt size);

/* A thread has left generated code for Valgrind's scheduler. */
void hl_machine_pause(ThreadId id);

/* The same thread goes on, and neither another thread nor a signal has come in between. */
void hl_machine_resume(ThreadId id);

#endif
