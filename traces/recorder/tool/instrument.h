/* Makes a block of the program's code store the number of the edge by which it is left. */
#ifndef HL_TRACES_RECORDER_TOOL_INSTRUMENT_H
#define HL_TRACES_RECORDER_TOOL_INSTRUMENT_H

#include "traces/recorder/tool/core.h"

/*
 * Returns the instrumented block. `block` must be straight-line code from `start`: no chasing, no
 * unrolling. `shadow` is the offset of the shadow registers in the guest state.
 */
IRSB *hl_instrument(IRSB *block, Addr start, Int shadow);

#endif
