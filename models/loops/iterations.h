/*
 * Counts and predicts the iterations of all loops. Trips come in a buffer at a time. Predicting
 * is slow, so it is done on a second thread while the walker fills the next buffer.
 */
#ifndef HL_MODELS_LOOPS_ITERATIONS_H
#define HL_MODELS_LOOPS_ITERATIONS_H

#include "models/loops/predictor.h"
#include "models/loops/variety.h"

typedef struct hl_iterations hl_iterations;

/* A trip that has ended. */
typedef struct hl_trip {
    uint64_t route;   /* see routes.h */
    uint64_t callees; /* a hash of the routes that its calls took; 0 if it made none */
    uint32_t loop;
    uint32_t visitor; /* a small number that stands for this thread in this loop */
} hl_trip;

/* How alike a loop's iterations are. */
typedef struct hl_iteration_figures {
    hl_variety own;                    /* the keys are routes */
    hl_variety through_calls;          /* with the routes of all that the trips called */
    uint64_t successors;               /* iterations that follow another in their thread */
    uint64_t repeats;                  /* of those, the ones that equal the one before */
    uint64_t predicted[HL_HISTORIES];  /* and the ones that each length of history predicted */
    unsigned predicted_estimates_from; /* see hl_predictor_estimates_from */
} hl_iteration_figures;

/*
 * For loops numbered below `loops`. Unless `in_full`, it spares the time that `through_calls` and
 * `predicted` take, and leaves them 0. NULL when memory runs out.
 */
hl_iterations *hl_iterations_create(size_t loops, bool in_full);

/* Whether it was made so, and therefore needs each trip's `callees`. */
bool hl_iterations_are_in_full(const hl_iterations *iterations);

/*
 * Takes over the trips in the latest buffer up to `end`, which is NULL at first. Returns another
 * buffer to fill, and sets *limit to its end.
 */
hl_trip *hl_iterations_take(hl_iterations *iterations, const hl_trip *end, hl_trip **limit);

/* Takes the last trips, and waits until all are counted. False if memory ran out at any time. */
bool hl_iterations_finish(hl_iterations *iterations, const hl_trip *end);

/* How alike that loop's iterations were. Call it only after hl_iterations_finish. */
hl_iteration_figures hl_iterations_figures(const hl_iterations *iterations, uint32_t loop);

/* Likewise, how often each route of the loop ran. The table lives as long as `iterations`. */
const hl_capped_table *hl_iterations_counts(const hl_iterations *iterations, uint32_t loop);

void hl_iterations_free(hl_iterations *iterations); /* accepts NULL */

#endif
