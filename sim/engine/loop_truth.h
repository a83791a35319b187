/*
 * What loops are named from and scored against: a window's code, and its exact loops. The first
 * trial that is given one fills it in. Later trials of that window and warm-up only use it.
 */
#ifndef HL_SIM_ENGINE_LOOP_TRUTH_H
#define HL_SIM_ENGINE_LOOP_TRUTH_H

#include "models/naming/code_graph.h"

/* Set the first field, which may be NULL or must outlive it, and zero the rest. */
typedef struct hl_loop_truth {
    hl_symbols *symbols;
    hl_loops *loops;     /* after the warm-up */
    hl_code_graph *code; /* NULL until the loops are complete */
} hl_loop_truth;

/* Frees the loops and the code, so that it can be filled again. */
static inline void hl_loop_truth_clear(hl_loop_truth *truth)
{
    hl_code_graph_free(truth->code);
    hl_loops_free(truth->loops);
    *truth = (hl_loop_truth){.symbols = truth->symbols};
}

#endif
