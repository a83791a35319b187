/* A handoff as it is being made: what the templates' placeholders are filled in from. */
#ifndef HL_SIM_HARDWARE_HANDOFF_STATE_H
#define HL_SIM_HARDWARE_HANDOFF_STATE_H

#include "sim/hardware/synthesis.h"
#include "sim/hardware/test_vectors.h"

/* Set the first five members, and zero the rest. What they point to must outlive it. */
typedef struct hl_handoff {
    const hl_instance *block;
    const hl_vectors *vectors; /* after hl_vectors_finish */
    const char *trace;         /* the file that they came from; NULL for the sample trace */
    hl_flow_request flow;
    void (*warn)(const char *message); /* told that a step was left out, and why */

    hl_folder files;
    hl_version verilator; /* that ran the testbench */
    hl_synthesis synthesis;
    hl_error untested, unsynthesised, unrouted; /* why a step was left out; empty if it ran */
} hl_handoff;

/* What @NAME@ stands for in a template. */
typedef struct hl_placeholder {
    const char *name;
    void (*write)(const hl_handoff *handoff, FILE *out);
} hl_placeholder;

/* Those of the files that tools read, and of the datasheet. Each list ends with a zeroed one. */
extern const hl_placeholder hl_source_placeholders[], hl_datasheet_placeholders[];

#endif
