/* Loops, from their whole iterations. docs/commands/loops.md defines every figure. */
#ifndef HL_MODELS_LOOPS_LOOPS_H
#define HL_MODELS_LOOPS_LOOPS_H

#include "models/loops/trips.h"
#include "models/profile/profile.h"

enum {
    HL_COMMONEST = 8
};

typedef struct hl_loops hl_loops;

typedef struct hl_loop {
    uint64_t head;
    uint64_t seen_at; /* a branch number at which its code was mapped, for naming it */
    hl_trips trips;
    uint64_t iterations, distinct;
    uint64_t instructions; /* in its iterations, less callees and inner loops' iterations */
    uint64_t inclusive;    /* with those; under recursion, each counts once */
    uint64_t successors;   /* iterations that follow another in their thread */
    uint64_t repeats;      /* those that equal the one that they follow */
    double entropy;        /* in bits */
    uint64_t commonest[HL_COMMONEST]; /* the counts of its most frequent iterations, in order */
    const hl_path *top[2];            /* its most frequent iterations; the second may be NULL */
} hl_loop;

hl_status hl_loops_create(hl_loops **out, hl_error *err);
hl_status hl_loops_add(hl_loops *loops, const hl_batch *batch, hl_error *err);

/* Call it once, after the last batch. The list, heaviest first, lives as long as `loops`. */
hl_status hl_loops_finish(hl_loops *loops, const hl_loop **list, size_t *count, hl_error *err);

/* Branch `step` of an iteration, from 0 to length - 1. */
const hl_branch *hl_loops_step(const hl_loops *loops, const hl_path *iteration, size_t step);

/* "TNN": its conditional branches. The caller frees it; NULL when memory runs out. */
char *hl_loops_outcomes(const hl_loops *loops, const hl_path *iteration);

void hl_loops_free(hl_loops *loops); /* accepts NULL */

#endif
