/* The C interface of the shared object that holds the RTL built for waveforms. */
#ifndef HL_SIM_HARDWARE_WAVE_TRACER_H
#define HL_SIM_HARDWARE_WAVE_TRACER_H

#include <stdio.h>

#ifdef __cplusplus
#include "harness.h" /* a build has all its files in one folder */
#else
#include "sim/engine/harness.h"
#endif

enum {
    HL_TICKS_PER_CYCLE = 1000 /* a tick is 1 ps, so that time in ns is the cycle's number */
};

typedef struct hl_tracer hl_tracer;

/* The variables of hl_notes.sv. */
typedef struct hl_tracer_notes {
    uint64_t branch;
    uint32_t thread, function;
} hl_tracer_notes;

/* `name` is as GTKWave spells it, without a range. */
typedef void hl_signal_taker(void *context, const char *name, unsigned width, bool is_vector);

/* A function that returns NULL or false found the RTL stuck, or could not use a file. */
typedef struct hl_tracer_api {
    /* Resets the RTL. The waveform will go to `path`, as FST. RTL that stays busy for `timeout`
     * cycles counts as stuck. */
    hl_tracer *(*create)(const char *path, uint64_t timeout);

    /* Runs up to the window at full speed. */
    bool (*pass)(hl_tracer *tracer, const hl_harness_branch *branches, size_t count);

    /* The waveform starts with the cycle of the first branch that is shown. */
    bool (*show)(hl_tracer *tracer, const hl_harness_branch *branch, const hl_tracer_notes *notes);

    /* Goes on until the RTL is idle, and closes the file whether or not it gets there. */
    bool (*finish)(hl_tracer *tracer, uint64_t *last_cycle);

    void (*destroy)(hl_tracer *tracer);

    /* These two read a finished file. */
    bool (*list)(const char *path, hl_signal_taker *take, void *context);
    bool (*write_vcd)(const char *path, FILE *stream);
    const char *reader; /* the program that they run, or NULL */
} hl_tracer_api;

#endif
