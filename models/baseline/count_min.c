/*
 * A count-min sketch with conservative update. A path has a counter in each of four rows, shared
 * with whatever else hashes there, so the least of them bounds its weight from above. At the
 * threshold the path takes that weight with it, out of the sketch and into the table.
 */
#include "models/baseline/gate.h"

enum {
    ROWS = 4
};

static uint64_t pass(hl_gate_counter *counters, const hl_config *config, const hl_key *key,
                     uint64_t head, uint64_t step)
{
    (void)head;
    uint64_t *counts[ROWS], least = UINT64_MAX, hash = hl_key_hash(key);
    uint32_t columns = config->gate_entries / ROWS;
    for (uint32_t row = 0; row < ROWS; row++) {
        counts[row] = &counters[row * columns + (hl_hash(hash, row) >> 32 & (columns - 1))].count;
        least = *counts[row] < least ? *counts[row] : least;
    }
    bool opens = least + step >= config->gate_threshold;
    for (uint32_t row = 0; row < ROWS; row++) {
        if (opens)
            *counts[row] -= least;
        else if (*counts[row] < least + step)
            *counts[row] = least + step;
    }
    return opens ? least + step : 0;
}

static uint64_t storage_bits(const hl_config *config)
{
    return (uint64_t)config->gate_entries * hl_bits_for(config->gate_threshold);
}

const hl_gate hl_count_min_gate = {.name = "count-min", .pass = pass, .storage_bits = storage_bits};
