/* Pairs the functions and the loops of two runs. docs/commands/diff.md has the rules. */
#ifndef HL_SIM_PATHS_MEASURE_PAIRS_H
#define HL_SIM_PATHS_MEASURE_PAIRS_H

#include "sim/paths/diff.h"
#include "sim/paths/measures.h"

typedef struct hl_measure_pair {
    const hl_measured_code *sides[HL_SIDES]; /* NULL on the side that lacks it */
    const char *matched_by;                  /* then NULL too; constant */
} hl_measure_pair;

typedef HL_ARRAY(hl_measure_pair) hl_measure_pairs;

/*
 * Each puts every function, or every loop, of either side into exactly one pair. `pairs` must be
 * zeroed, and the caller frees pairs->items. False when memory runs out.
 */
bool hl_pair_functions(const hl_measures sides[HL_SIDES], hl_measure_pairs *pairs);
bool hl_pair_loops(const hl_measures sides[HL_SIDES], hl_measure_pairs *pairs);

#endif
