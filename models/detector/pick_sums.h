/*
 * How often each key is picked in a stretch of numbered paths. If all those keys are in a table,
 * and none overflows, their order does not matter, and the table just adds the sums.
 *
 * Tables that have counted the hottest path exactly halve at the same moment, and so pick the same
 * paths. They share the sums, which are made when a second table asks for them.
 */
#ifndef HL_MODELS_DETECTOR_PICK_SUMS_H
#define HL_MODELS_DETECTOR_PICK_SUMS_H

#include "common/numbering.h"
#include "models/detector/picks.h"

typedef struct hl_pick_sum {
    uint32_t number, picks;
} hl_pick_sum;

typedef struct hl_summed_stretch {
    size_t paths;        /* as in hl_picks */
    uint64_t random;     /* of the scaler, after them */
    size_t first, count; /* in `sums` */
    unsigned askers;
    bool is_summed;
} hl_summed_stretch;

/* Zeroed, it is empty. */
typedef struct hl_pick_sums {
    hl_numbering starts; /* where a stretch starts, and the scaler's state there */
    HL_ARRAY(hl_summed_stretch) stretches; /* by their numbers in that */
    HL_ARRAY(hl_pick_sum) sums;
    HL_ARRAY(uint32_t) picks_of_key; /* all 0 between calls */
} hl_pick_sums;

/* Forgets all, for a batch with so many numbers. False when memory runs out. */
bool hl_pick_sums_restart(hl_pick_sums *sums, size_t numbers);

/*
 * The stretch that hl_picks_find would cover, from path `from` of the batch that has these numbers.
 * Valid until the next call. NULL if it is not worth summing.
 */
const hl_summed_stretch *hl_pick_sums_find(hl_pick_sums *sums, const uint32_t *numbers, size_t from,
                                           size_t most, const hl_scaler *scaler);

/* Frees what it holds, but not the struct itself. */
void hl_pick_sums_free(hl_pick_sums *sums);

#endif
