/* Divides a thread's time between waits, by the kernel's accounts of it. */
#ifndef HL_SIM_THREADS_TIMES_H
#define HL_SIM_THREADS_TIMES_H

#include "sim/threads/run.h"

typedef struct hl_sample {
    uint64_t time;
    uint64_t running, ready; /* since the thread began */
} hl_sample;

typedef HL_ARRAY(hl_sample) hl_samples;

/*
 * Fills the thread's `slices` from its samples, which are in order of time. All its waits must be
 * known. False when memory runs out.
 */
bool hl_thread_slice_time(hl_thread *thread, const hl_samples *samples);

typedef struct hl_thread_times {
    uint64_t alive;
    uint64_t in[HL_STATES]; /* adds up to `alive` */
    uint64_t spinning;      /* of its waits, on a processor */
    uint64_t waits;         /* how many */
} hl_thread_times;

/* The thread's time in each state, from `start` up to `end`. */
hl_thread_times hl_thread_times_of(const hl_thread *thread, uint64_t start, uint64_t end);

#endif
