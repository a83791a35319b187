/* A made-up program's branches, for a testbench that is given no trace. */
#ifndef HL_SIM_HARDWARE_SAMPLE_TRACE_H
#define HL_SIM_HARDWARE_SAMPLE_TRACE_H

#include "sim/hardware/test_vectors.h"

/* Always the same: every kind of branch, a few hot paths and some thousands of cold ones. */
hl_status hl_sample_trace_add(hl_vectors *vectors, hl_error *err);

#endif
