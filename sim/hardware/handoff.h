/* The folder that `handoff` writes: all that it takes to use and test one instance of the block. */
#ifndef HL_SIM_HARDWARE_HANDOFF_H
#define HL_SIM_HARDWARE_HANDOFF_H

#include "sim/hardware/handoff_state.h"

/*
 * Makes every file in handoff->files, in memory, and runs the testbench and synthesis if asked. A
 * missing tool or a part that is too small is only noted in the datasheet, but a testbench that
 * fails is a failure. The caller frees the handoff, even if this fails.
 */
hl_status hl_handoff_make(hl_handoff *handoff, bool tests, bool synthesises, hl_error *err);

void hl_handoff_free(hl_handoff *handoff); /* accepts a zeroed one */

#endif
