/*
 * Works out when each branch arrives at the detector: in the cycle in which a processor that
 * retires `ipc` instructions per cycle retires it. The first cycle is 1. With ipc=4, branches at
 * instructions 8, 9, 10 and 24 arrive in cycles 2, 3, 3 and 6.
 *
 * A trap may retire no instruction, but still takes a *slot*: the time of one instruction, or a
 * cycle if that is less. The processor makes that up at its next instruction that is no branch. So
 * at most `ipc` branches, rounded up, arrive in a cycle.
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
    uint64_t retire_time; /* the time that its instructions take */
    uint64_t min_time;    /* the time that it takes at one branch per slot */
    uint64_t delay;       /* from its last branch's retiring to its arrival, with no backlog */
} hl_clock_run;

/* When a branch retired and arrived: the fields of hl_clock, just after that branch. */
typedef struct hl_branch_time {
    uint64_t retired, arrived;
} hl_branch_time;

/* Zero it and set `ipc`. */
typedef struct hl_clock {
    uint64_t ipc;     /* the length of a cycle */
    uint64_t retired; /* when the processor reached the latest branch */
    uint64_t arrived; /* when that branch arrived: no earlier */

    uint64_t dictionary; /* the one that `runs` describes */
    HL_ARRAY(hl_clock_run) runs;
    bool has_delays; /* some of them have */
} hl_clock;

/* The least time from one branch to the next. */
static inline uint64_t hl_clock_slot(const hl_clock *clock)
{
    return clock->ipc < HL_IPC_UNIT ? clock->ipc : HL_IPC_UNIT;
}

/* Advances the clock to the next branch. */
static inline void hl_clock_pass_branch(hl_clock *clock, const hl_branch *branch)
{
    clock->retired += (uint64_t)branch->insns * HL_IPC_UNIT;
    clock->arrived += hl_clock_slot(clock);
    if (clock->arrived < clock->retired)
        clock->arrived = clock->retired;
}

/* The cycle in which a time, such as hl_branch_time.arrived, falls. */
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
 * Has the effect of hl_clock_pass_branch on each branch. Writes the time of each run's last branch
 * to `times`, which needs room for batch->length. Fails only when memory runs out.
 */
hl_status hl_clock_pass_batch(hl_clock *clock, const hl_batch *batch, hl_branch_time *times,
                              hl_error *err);

/* Frees what the clock holds, but not the clock itself. */
void hl_clock_free(hl_clock *clock);

#endif
