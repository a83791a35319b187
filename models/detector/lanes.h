/*
 * The detector's ports: `retire_width` lanes, each of which takes a branch in every cycle. Nothing
 * waits in front of them. A branch that finds no lane in the cycle in which it retires is lost, and
 * the next one then flushes the former, so that no path is formed across the hole.
 *
 * With ipc=4 and two lanes, branches at instructions 8, 9, 10, 11 and 24 retire in cycles 2, 3, 3,
 * 3 and 6. The fourth is lost, and the fifth flushes.
 */
#ifndef HL_MODELS_DETECTOR_LANES_H
#define HL_MODELS_DETECTOR_LANES_H

#include "models/detector/clock.h"

typedef struct hl_lanes {
    hl_clock clock;
    uint32_t width;
    uint32_t thread; /* of the latest batch */
    uint64_t cycle;  /* of the latest branch */
    uint32_t filled; /* lanes in that cycle */
    bool flush;      /* the next branch to get a lane follows a hole, a gap or a thread switch */
    uint64_t lost;   /* branches */
} hl_lanes;

/* Lanes that have seen no branch. They hold no memory. */
static inline hl_lanes hl_lanes_for(const hl_config *config)
{
    return (hl_lanes){.clock.ipc = config->ipc, .width = config->retire_width};
}

/* Call it before a batch's branches. No cycle has branches from both sides of a switch or a gap. */
static inline void hl_lanes_begin_batch(hl_lanes *lanes, const hl_batch *batch)
{
    if (batch->thread == lanes->thread && !batch->after_gap)
        return;
    lanes->thread = batch->thread;
    lanes->flush = true;
    lanes->clock.arrived = lanes->cycle * lanes->clock.ipc;
}

/*
 * Moves lanes->cycle on to the next branch. False if that is lost. Otherwise *flush says whether
 * the former must start afresh, which only the first branch of a cycle can ask.
 */
static inline bool hl_lanes_admit(hl_lanes *lanes, const hl_branch *branch, bool *flush)
{
    hl_clock_pass_branch(&lanes->clock, branch);
    uint64_t cycle = hl_clock_cycle(&lanes->clock);
    uint32_t before = cycle == lanes->cycle ? lanes->filled : 0;
    bool fits = before < lanes->width;
    lanes->cycle = cycle;
    lanes->filled = before + fits;
    lanes->lost += !fits;
    *flush = lanes->flush && fits;
    lanes->flush = !fits;
    return fits;
}

#endif
