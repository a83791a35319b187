/*
 * Turns a path's weight into a step for its counter. Once the counters have halved `scale` times,
 * the step is weight / 2^scale, rounded up or down at random so that it has no bias. At scale 2, a
 * weight of 9 gives 2 three times in four, and otherwise 3. (Carrying the remainder instead would
 * favour one of two paths that alternate.)
 *
 * Each such rounding is a try. If every weight is 1, one try in each block of 2^scale is picked at
 * random to give 1, and the others give 0: at scale 2, perhaps 0010 1000 0001. That is less noisy
 * than a draw for each, and lets the model skip from one pick to the next.
 */
#ifndef HL_MODELS_DETECTOR_SCALER_H
#define HL_MODELS_DETECTOR_SCALER_H

#include <stdbool.h>

#include "models/detector/random.h"

/* Zero it, and set `weighted`, and `random` to hl_random_constant(seed). */
typedef struct hl_scaler {
    bool weighted; /* if not, every weight is 1 */
    unsigned scale;
    uint64_t tries, tries_at_rescale; /* so far, and when the scale last rose */
    uint64_t random;
} hl_scaler;

/* A mask of the bits of a weight that scaling drops: 2^scale - 1. */
static inline uint64_t hl_scaler_fraction(const hl_scaler *scaler)
{
    return (UINT64_C(1) << scaler->scale) - 1;
}

/*
 * Call it when the counters have halved. Blocks and random numbers start afresh, so that hardware
 * need not undo the tries that it has made ahead.
 */
static inline void hl_scaler_rescale(hl_scaler *scaler, uint32_t seed)
{
    scaler->scale++;
    scaler->tries_at_rescale = scaler->tries;
    scaler->random = hl_random_constant(seed);
}

/* Rounding uses the low half of a random number, so the replacement policy gets the other. */
static inline uint64_t hl_scaler_policy_random(uint64_t random)
{
    return random >> 32 | random << 32;
}

/* Makes one try, and returns the step. */
static inline uint64_t hl_scaler_try(hl_scaler *scaler, uint64_t weight, uint64_t *policy_random)
{
    uint64_t fraction = hl_scaler_fraction(scaler), random = scaler->random;
    uint64_t place = (scaler->tries++ - scaler->tries_at_rescale) & fraction,
             draw = random & fraction;
    if (scaler->weighted || place == fraction)
        scaler->random = hl_random_next(random);
    *policy_random = hl_scaler_policy_random(random);
    return scaler->weighted ? (weight + draw) >> scaler->scale : place == draw;
}

/* Passes over the coming tries that would give a step of 0, up to `most`. Returns how many. */
static inline uint64_t hl_scaler_skip(hl_scaler *scaler, uint64_t most)
{
    if (scaler->weighted)
        return 0;
    uint64_t fraction = hl_scaler_fraction(scaler);
    uint64_t place = (scaler->tries - scaler->tries_at_rescale) & fraction;
    uint64_t skipped = (scaler->random & fraction) - place;
    if (skipped > fraction) { /* this block's pick is past */
        uint64_t next = hl_random_next(scaler->random), rest = fraction + 1 - place;
        skipped = rest + (next & fraction);
        if (rest <= most)
            scaler->random = next;
    }
    skipped = skipped < most ? skipped : most;
    scaler->tries += skipped;
    return skipped;
}

#endif
