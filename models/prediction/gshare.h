/*
 * McFarling's gshare, a predictor of conditional branches. A branch's address, exclusive-ored with
 * the last 16 outcomes, picks one of 65,536 counters of two bits. 2 and 3 predict taken. The
 * outcome then moves the counter one step its way.
 */
#ifndef HL_MODELS_PREDICTION_GSHARE_H
#define HL_MODELS_PREDICTION_GSHARE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct hl_gshare {
    uint8_t counters[UINT16_MAX + 1];
} hl_gshare;

/* Every counter starts as weakly not taken. */
static inline void hl_gshare_reset(hl_gshare *gshare)
{
    memset(gshare->counters, 1, sizeof gshare->counters);
}

/* Predicts a branch, learns its outcome, and returns whether the prediction was wrong. */
static inline bool hl_gshare_mispredicts(hl_gshare *gshare, uint16_t *history, uint16_t pc,
                                         bool taken)
{
    static const uint8_t moved[2][4] = {{0, 0, 1, 2}, {1, 2, 3, 3}};
    uint8_t *counter = &gshare->counters[pc ^ *history], before = *counter;
    *history = (uint16_t)(*history << 1 | taken);
    if (before == 3 * taken) /* by far the commonest case */
        return false;
    *counter = moved[taken][before];
    return before >> 1 != taken;
}

#endif
