/* How much a score varies from seed to seed. */
#ifndef HL_MODELS_SCORE_SPREAD_H
#define HL_MODELS_SCORE_SPREAD_H

#include <math.h>

/* Zeroed, it has seen nothing. */
typedef struct hl_spread {
    double count, mean, squares; /* `squares` sums the squared distances from the mean */
    double least, most;
} hl_spread;

/* Adds a value by Welford's update, which loses no digits when the values lie close together. */
static inline void hl_spread_add(hl_spread *spread, double value)
{
    double before = value - spread->mean;
    spread->least = spread->count > 0 ? fmin(spread->least, value) : value;
    spread->most = spread->count > 0 ? fmax(spread->most, value) : value;
    spread->mean += before / ++spread->count;
    spread->squares += before * (value - spread->mean);
}

/* The sample standard deviation; NAN for fewer than two values. */
static inline double hl_spread_deviation(const hl_spread *spread)
{
    return spread->count > 1 ? sqrt(spread->squares / (spread->count - 1)) : NAN;
}

#endif
