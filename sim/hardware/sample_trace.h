/* A made-up program's branches, for a testbench that is given no trace. */
#ifndef HL_SIM_HARDWARE_SAMPLE_TRACE_H
#define HL_SIM_HARDWARE_SAMPLE_TRACE_H

#include "sim/hardware/test_vectors.h"

/*
 * Adds branches until there are at least HL_USUAL_VECTORS. They are always the same, with every
 * kind of branch, a few hot paths and some thousands of cold ones.
 */
hl_status hl_sample_trace_add(hl_vectors *vectors, hl_error *err);

#endif
