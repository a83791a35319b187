/*
 * Predicts a loop's next iteration from its last 1, 2, 4 and 8, and learns as it goes.
 *
 * For each history that it has seen, it keeps one guess and a confidence. A hit raises the
 * confidence, a miss lowers it, and a miss with none left replaces the guess. So the guess settles
 * on the commonest successor. For a history that is new, the next shorter one guesses; and if all
 * are new, the guess is that the last iteration repeats.
 *
 * A A B B A A B B is predicted half the time from the last one, and always from the last two.
 */
#ifndef HL_MODELS_LOOPS_PREDICTOR_H
#define HL_MODELS_LOOPS_PREDICTOR_H

#include "models/loops/capped_table.h"

enum {
    HL_HISTORIES = 4, /* history i is 2^i iterations long */
    HL_LONGEST_HISTORY = 1 << (HL_HISTORIES - 1),
};

/* One thread's latest iterations of one loop. Zeroed, it is empty. */
typedef struct hl_iteration_history {
    uint64_t hashes[2 * HL_LONGEST_HISTORY]; /* a ring; each is of all the iterations up to then */
    uint64_t count;
    uint32_t last;
} hl_iteration_history;

/* Zeroed, it knows nothing. */
typedef struct hl_predictor {
    hl_capped_table guesses[HL_HISTORIES];
    uint64_t hits[HL_HISTORIES]; /* a thread's first iteration is not predicted */
} hl_predictor;

/* Predicts and learns `count` iterations in a row that took one route. False without memory. */
bool hl_predictor_add(hl_predictor *predictor, hl_iteration_history *history, uint64_t route,
                      uint64_t count);

/*
 * The length of the shortest history of which there were too many to keep, or 0. From that length
 * on, the hits are estimates.
 */
unsigned hl_predictor_estimates_from(const hl_predictor *predictor);

void hl_predictor_free(hl_predictor *predictor);

#endif
