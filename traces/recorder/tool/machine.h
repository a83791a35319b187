/* All that the recorder knows of an instruction set. x86.c is the one implementation. */
#ifndef HL_TRACES_RECORDER_TOOL_MACHINE_H
#define HL_TRACES_RECORDER_TOOL_MACHINE_H

#include "traces/recorder/tool/core.h"

extern const HChar hl_machine_name[];

/*
 * The edge kind (protocol.h) of the instruction at `code`: HL_TAKEN for any conditional branch,
 * HL_EDGE_PLAIN for what is no branch. `size` is 0 if Valgrind could not decode it.
 */
UInt hl_machine_classify(const UChar *code, UInt size);

/*
 * Valgrind reads a few pairs of instructions as one. If these `size` bytes are a jump to the next
 * instruction and that instruction, the jump's size; else 0.
 */
UInt hl_machine_fused_jump(const UChar *code, UInt size);

#endif
