/* The period is strict, so it can fall in step with a loop. That is the method's known fault. */
#include "models/baseline/sampler.h"

size_t hl_sampler_apply(hl_sampler *sampler, hl_finished_path *paths, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        sampler->phase += paths[i].weight;
        if (sampler->phase < sampler->period)
            continue;
        paths[kept] = paths[i];
        paths[kept++].weight = sampler->phase / sampler->period;
        sampler->phase %= sampler->period;
    }
    return kept;
}
