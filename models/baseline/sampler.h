/* Periodic sampling, as a timer or a performance counter would do it. */
#ifndef HL_MODELS_BASELINE_SAMPLER_H
#define HL_MODELS_BASELINE_SAMPLER_H

#include "models/detector/former.h"

typedef struct hl_sampler {
    uint64_t period;
    uint64_t phase; /* weight since the last period ended */
} hl_sampler;

/* Keeps the paths in which periods end, each weighing their number. Returns how many are kept. */
size_t hl_sampler_apply(hl_sampler *sampler, hl_finished_path *paths, size_t count);

#endif
