/* Gives each branch the cycle and the lane in which the hardware sees it. */
#ifndef HL_SIM_ENGINE_TIMESTAMPER_H
#define HL_SIM_ENGINE_TIMESTAMPER_H

#include "models/config/path_rule.h"
#include "models/detector/lanes.h"
#include "sim/engine/harness.h"

typedef struct hl_timestamper {
    hl_lanes lanes; /* counts the branches that the hardware never sees */
    hl_path_rule rule;
} hl_timestamper;

/* A timestamper that has seen no branch. It holds no memory. */
hl_timestamper hl_timestamper_for(const hl_config *config);

/*
 * Takes as many whole runs off `rest` as are sure to fit in `room`, which is at least HL_MAX_RUN.
 * Writes their branches to `timed`, and returns how many those are.
 */
size_t hl_timestamper_take(hl_timestamper *timestamper, hl_batch *rest, hl_harness_branch *timed,
                           size_t room);

/* More cycles than working hardware can stay busy for without a new branch. */
uint64_t hl_rtl_timeout_cycles(const hl_config *config);

#endif
