/*
 * The hash of a sequence is a polynomial in its iterations, so that of the last k is the difference
 * of two in the ring. A table's value is the confidence, above the guess.
 */
#include "models/loops/predictor.h"

#include <stdlib.h>

#include "common/array.h"
#include "common/search.h"

#define BASE UINT64_C(0x9fb21c651e98df25)
#define CONFIDENCE (UINT64_C(1) << 32)

enum {
    MOST_CONFIDENCE = 16 /* the least is 1 */
};

static inline uint64_t hash_at(const hl_iteration_history *history, uint64_t back)
{
    return history->hashes[(history->count - back) % HL_LENGTH(history->hashes)];
}

static inline void remember(hl_iteration_history *history, uint32_t iteration)
{
    uint64_t hash = hash_at(history, 0) * BASE + iteration + 1;
    history->hashes[++history->count % HL_LENGTH(history->hashes)] = hash;
    history->last = iteration;
}

static inline uint64_t learn(uint64_t value, uint32_t iteration, uint64_t count)
{
    uint64_t confidence = value / CONFIDENCE;
    if (confidence && (uint32_t)value == iteration)
        return hl_least(confidence + count, MOST_CONFIDENCE) * CONFIDENCE + iteration;
    return confidence > 1 ? value - CONFIDENCE : 2 * CONFIDENCE + iteration;
}

/*
 * Returns how many histories hit, or -1 when memory runs out. A count above 1 is only for a step
 * that is sure to hit with all of them, and to leave them as they are.
 */
static inline int step(hl_predictor *predictor, const hl_iteration_history *history,
                       uint32_t iteration, uint64_t count)
{
    uint32_t guess = history->last;
    uint64_t power = BASE, evicted;
    int hits = 0;
    for (unsigned i = 0; i < HL_HISTORIES; i++, power *= power) {
        uint64_t key = hash_at(history, 0) - hash_at(history, 1U << i) * power;
        hl_capped_slot *slot = hl_capped_table_get(&predictor->guesses[i], key, &evicted);
        if (!slot)
            return -1;
        guess = slot->value ? (uint32_t)slot->value : guess;
        predictor->hits[i] += guess == iteration ? count : 0;
        hits += guess == iteration;
        slot->value = learn(slot->value, iteration, count);
    }
    return hits;
}

bool hl_predictor_add(hl_predictor *predictor, hl_iteration_history *history, uint64_t route,
                      uint64_t count)
{
    uint32_t iteration = (uint32_t)(hl_hash(1, route) >> 32);
    for (uint64_t done = 0; done < count; done++) {
        int hits = history->count ? step(predictor, history, iteration, 1) : 0;
        remember(history, iteration);
        if (hits < 0)
            return false;
        if (hits == HL_HISTORIES && done >= HL_LONGEST_HISTORY && done + 1 < count)
            return step(predictor, history, iteration, count - done - 1) >= 0;
    }
    return true;
}

unsigned hl_predictor_estimates_from(const hl_predictor *predictor)
{
    for (unsigned i = 0; i < HL_HISTORIES; i++)
        if (predictor->guesses[i].has_evicted)
            return 1U << i;
    return 0;
}

void hl_predictor_free(hl_predictor *predictor)
{
    for (unsigned i = 0; i < HL_HISTORIES; i++)
        free(predictor->guesses[i].slots);
}
