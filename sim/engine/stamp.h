/* Gives each branch the cycle in which the hardware sees it. */
#ifndef HL_SIM_ENGINE_STAMP_H
#define HL_SIM_ENGINE_STAMP_H

#include "models/detector/clock.h"
#include "sim/engine/harness.h"

/* Zero it and set clock.ipc. */
typedef struct hl_stamper {
    hl_clock clock;
    uint32_t thread;
} hl_stamper;

/*
 * Fills `stamped` with as many whole runs as fit, takes them off `rest`, and counts the branches.
 */
size_t hl_stamper_take(hl_stamper *stamper, hl_batch *rest, hl_harness_branch *stamped,
                       size_t room);

/* More cycles than sound hardware can stay busy for without a new branch. */
uint64_t hl_patience(const hl_config *config);

#endif
