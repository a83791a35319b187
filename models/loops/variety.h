/* Counts how often each of a loop's iterations ran, in bounded memory. */
#ifndef HL_MODELS_LOOPS_VARIETY_H
#define HL_MODELS_LOOPS_VARIETY_H

#include "models/loops/capped_table.h"

enum {
    HL_COMMONEST = 8
};

/* Zeroed, it is empty. free(counts.slots) releases it. */
typedef struct hl_variety_counter {
    hl_capped_table counts;
    uint64_t total;
    uint64_t evictions;
    double evicted_weight; /* the sum of n log2 n over the evicted counts */
} hl_variety_counter;

typedef struct hl_variety {
    uint64_t distinct;
    double entropy;                         /* in bits */
    hl_capped_slot commonest[HL_COMMONEST]; /* keys and counts, in order; 0 counts after the last */
    /*
     * There were too many to keep. One that was evicted and came again counts as new, so `distinct`
     * and `entropy` may be too high, and the counts too low.
     */
    bool is_estimate;
} hl_variety;

/* For the function below only. */
void hl_variety_note_eviction(hl_variety_counter *counter, uint64_t count);

/* Counts `count` more iterations that have this key. False when memory runs out. */
static inline bool hl_variety_count(hl_variety_counter *counter, uint64_t key, uint64_t count)
{
    uint64_t evicted = 0;
    hl_capped_slot *slot = hl_capped_table_get(&counter->counts, key, &evicted);
    if (!slot)
        return false;
    slot->value += count;
    counter->total += count;
    if (evicted)
        hl_variety_note_eviction(counter, evicted);
    return true;
}

/* Sums up the iterations that have been counted so far. */
hl_variety hl_variety_of(const hl_variety_counter *counter);

/* The sum of the counts of the `top` commonest, which is at most HL_COMMONEST. */
static inline uint64_t hl_variety_top(const hl_variety *variety, size_t top)
{
    uint64_t sum = 0;
    while (top--)
        sum += variety->commonest[top].value;
    return sum;
}

#endif
