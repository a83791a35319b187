/* Periodic sampling, as a timer or a performance counter would do it. */
#ifndef HL_MODELS_BASELINE_SAMPLER_H
#define HL_MODELS_BASELINE_SAMPLER_H

#include "models/detector/former.h"

/* Zero it and set `period`. */
typedef struct hl_sampler {
    uint64_t period;
    uint64_t phase; /* weight since the last period ended */
} hl_sampler;

/*
 * Keeps only the paths during which a period ends, moving them to the start of `paths`, and returns
 * how many those are. Each one's weight becomes the number of periods that ended in it.
 */
size_t hl_sampler_apply(hl_sampler *sampler, hl_finished_path *paths, size_t count);

#endif
