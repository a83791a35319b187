/* With N in all, the entropy is log2 N - (the sum of n log2 n) / N. */
#include "models/loops/variety.h"

#include <math.h>

static double weight_of(uint64_t count)
{
    return count > 1 ? (double)count * log2((double)count) : 0;
}

void hl_variety_note_eviction(hl_variety_counter *counter, uint64_t count)
{
    counter->evictions++;
    counter->evicted_weight += weight_of(count);
}

static void rank(hl_capped_slot commonest[HL_COMMONEST], hl_capped_slot slot)
{
    for (size_t i = 0; i < HL_COMMONEST; i++) {
        hl_capped_slot rival = commonest[i];
        if (slot.value > rival.value || (slot.value == rival.value && slot.key < rival.key)) {
            commonest[i] = slot;
            slot = rival;
        }
    }
}

hl_variety hl_variety_of(const hl_variety_counter *counter)
{
    hl_variety variety = {.distinct = counter->counts.used + counter->evictions,
                          .is_estimate = counter->counts.has_evicted};
    double weight = counter->evicted_weight;
    for (uint32_t i = 0; i < counter->counts.size; i++) {
        weight += weight_of(counter->counts.slots[i].value);
        if (counter->counts.slots[i].value)
            rank(variety.commonest, counter->counts.slots[i]);
    }
    if (variety.distinct > 1)
        variety.entropy = (weight_of(counter->total) - weight) / (double)counter->total;
    return variety;
}
