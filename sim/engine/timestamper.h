/* Gives each branch the cycle in which the hardware sees it. */
#ifndef HL_SIM_ENGINE_TIMESTAMPER_H
#define HL_SIM_ENGINE_TIMESTAMPER_H

#include "models/detector/clock.h"
#include "sim/engine/harness.h"

/* Zero it and set clock.ipc. */
typedef struct hl_timestamper {
    hl_clock clock;
    uint32_t thread;
} hl_timestamper;

/*
 * Fills `stamped` with as many whole runs as fit, takes them off `rest`, and counts the branches.
 */
size_t hl_timestamper_take(hl_timestamper *timestamper, hl_batch *rest, hl_harness_branch *timed,
                           size_t room);

/* More cycles than sound hardware can stay busy for without a new branch. */
uint64_t hl_rtl_timeout_cycles(const hl_config *config);

#endif
