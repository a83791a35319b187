/* The folder that `handoff` writes: all that it takes to use and test one instance of the block. */
#ifndef HL_SIM_HARDWARE_BUNDLE_H
#define HL_SIM_HARDWARE_BUNDLE_H

#include "sim/hardware/synth.h"
#include "sim/hardware/vectors.h"

/* Set the first five fields, and zero the rest. */
typedef struct hl_bundle {
    const hl_instance *block;
    const hl_vectors *vectors; /* finished */
    const char *trace;         /* where they came from; NULL for the sample */
    hl_flow_request flow;
    void (*warn)(const char *message); /* says that a step was left out, and why */

    hl_folder files;
    hl_version verilator;
    hl_synthesis synthesis;
    hl_error untested, unsynthesised, unrouted; /* why a step was left out; empty if it ran */
} hl_bundle;

/*
 * Makes every file, in memory. A tool that is missing and a part that is too small are only noted
 * in the datasheet, but a testbench that fails is a failure. Free the bundle either way.
 */
hl_status hl_bundle_make(hl_bundle *bundle, bool tests, bool synthesises, hl_error *err);

void hl_bundle_free(hl_bundle *bundle);

#endif
