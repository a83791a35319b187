/*
 * When branches arrive: as a processor that retires `ipc` instructions per cycle retires them, but
 * no more than one in a cycle. The first cycle is 1.
 *
 * Time is counted in thousandths of an instruction, so that nothing is rounded until a cycle is
 * asked for.
 */
#ifndef HL_MODELS_DETECTOR_CLOCK_H
#define HL_MODELS_DETECTOR_CLOCK_H

#include "common/array.h"
#include "models/config/config.h"
#include "traces/format/batch.h"

/* What a run does to the clock. */
typedef struct hl_clock_run {
    uint64_t retire_time; /* its instructions */
    uint64_t min_time;    /* the time that it takes at one branch per cycle */
    uint64_t delay;       /* how far its own bunched branches leave the last behind the processor */
} hl_clock_run;

/* When a branch came: the fields of hl_clock, just after it. */
typedef struct hl_branch_time {
    uint64_t retired, arrived;
} hl_branch_time;

/* Zero it and set `ipc`. */
typedef struct hl_clock {
    uint64_t ipc;     /* the length of a cycle */
    uint64_t retired; /* when the processor reached the latest branch */
    uint64_t arrived; /* when that branch arrived: no earlier */

    uint64_t dictionary;
    HL_ARRAY(hl_clock_run) runs;
} hl_clock;

static inline void hl_clock_pass_branch(hl_clock *clock, const hl_branch *branch)
{
    clock->retired += (uint64_t)branch->insns * HL_IPC_UNIT;
    clock->arrived += clock->ipc;
    if (clock->arrived < clock->retired)
        clock->arrived = clock->retired;
}

static inline uint64_t hl_clock_cycle_at(const hl_clock *clock, uint64_t arrived)
{
    return (arrived + clock->ipc - 1) / clock->ipc;
}

/* The cycle in which the latest branch arrived. */
static inline uint64_t hl_clock_cycle(const hl_clock *clock)
{
    return hl_clock_cycle_at(clock, clock->arrived);
}

/*
 * Has the effect of hl_clock_pass_branch on each branch, and notes the moment that ends each run.
 */
hl_status hl_clock_pass_batch(hl_clock *clock, const hl_batch *batch, hl_branch_time *times,
                              hl_error *err);

void hl_clock_free(hl_clock *clock);

#endif
