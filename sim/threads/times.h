/* Divides a thread's time between waits, by the kernel's accounts of it. */
#ifndef HL_SIM_THREADS_TIMES_H
#define HL_SIM_THREADS_TIMES_H

#include "sim/threads/run.h"

typedef struct hl_sample {
    uint64_t time;
    uint64_t running, ready; /* since the thread began */
} hl_sample;

typedef HL_ARRAY(hl_sample) hl_samples;

/* Gives a row whose waits are all known its slices. False when memory runs out. */
bool hl_slice_time(hl_thread_row *row, const hl_samples *samples);

#endif
