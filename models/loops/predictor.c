/*
 * The hash of a sequence is a polynomial in its iterations, so that of the last k is the difference
 * of two in the ring. A table's value is the confidence, above the guess.
 */
#include "models/loops/predictor.h"

#include <stdlib.h>

#include "common/array.h"
#include "common/search.h"

#define BASE UINT64_C(0x9fb21c651e98df25)
#define SQUARE(x) ((x) * (x))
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

/* One streak of equal iterations, as far as it has been taken. */
typedef struct streak {
    uint32_t iteration;
    uint64_t done, left; /* `left` includes the current one */
    unsigned settled;    /* so many of the shortest histories have taken all of it */
} streak;

/*
 * A history that holds nothing but the streak no longer changes. Once it hits, it is sure to hit
 * for the rest of the streak, and takes that at once.
 */
static inline bool step(hl_predictor *predictor, const hl_iteration_history *history, streak *s)
{
    static const uint64_t powers[HL_HISTORIES] = {BASE, SQUARE(BASE), SQUARE(SQUARE(BASE)),
                                                  SQUARE(SQUARE(SQUARE(BASE)))};
    uint32_t guess = history->last;
    uint64_t evicted;
    for (unsigned i = s->settled; i < HL_HISTORIES; i++) {
        uint64_t key = hash_at(history, 0) - hash_at(history, 1U << i) * powers[i];
        hl_capped_slot *slot = hl_capped_table_get(&predictor->guesses[i], key, &evicted);
        if (!slot)
            return false;
        guess = slot->value ? (uint32_t)slot->value : guess;
        bool hits = guess == s->iteration;
        bool settles = hits & (slot->value != 0) & (i == s->settled) & (s->done >= 1U << i);
        uint64_t count = settles ? s->left : 1;
        predictor->hits[i] += hits ? count : 0;
        slot->value = learn(slot->value, s->iteration, count);
        s->settled += settles;
    }
    return true;
}

bool hl_predictor_add(hl_predictor *predictor, hl_iteration_history *history, uint64_t route,
                      uint64_t count)
{
    streak s = {.iteration = (uint32_t)(hl_hash(1, route) >> 32), .left = count};
    for (; s.left && s.settled < HL_HISTORIES; s.done++, s.left--) {
        if (history->count && !step(predictor, history, &s))
            return false;
        remember(history, s.iteration);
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
