/*
 * How much of the exact profile's gain in code layout a detector's table keeps; see docs/scores.md.
 * The gain is in taken branches: conditional ones that are taken, and direct jumps.
 */
#ifndef HL_MODELS_SCORE_LAYOUT_SCORE_H
#define HL_MODELS_SCORE_LAYOUT_SCORE_H

#include "models/naming/code_graph.h"
#include "models/naming/speller.h"

/* What every table is scored against. */
typedef struct hl_layout_truth {
    const hl_graph *graph;      /* with its true counts */
    uint64_t as_built, at_best; /* taken branches: as it ran, and when laid out by those counts */
} hl_layout_truth;

/* The graph must outlive the truth, which needs no freeing. False when memory runs out. */
bool hl_layout_truth_find(hl_layout_truth *truth, const hl_graph *graph);

/*
 * Gives the share of the gain, or NAN if there is nothing to gain. `code` must be of the truth's
 * graph, and the speller must know the detector's keys. False when memory runs out.
 */
bool hl_layout_score_compute(double *score, const hl_layout_truth *truth, const hl_code_graph *code,
                             const hl_speller *speller, const hl_config *config,
                             const hl_detection *detection);

#endif
