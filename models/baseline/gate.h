/*
 * Gates: small counters that a path must get past, when it misses, before the policy sees it. Paths
 * that are in the table go round the gate. A new gate is a file here and a line in gate.c.
 */
#ifndef HL_MODELS_BASELINE_GATE_H
#define HL_MODELS_BASELINE_GATE_H

#include "models/detector/key.h"

typedef struct hl_gate_counter {
    uint64_t tag, count; /* the count stays below gate_threshold */
} hl_gate_counter;

typedef struct hl_gate {
    const char *name;
    bool needs_heads; /* short keys will not do */

    /* Returns the step with which the path goes on, or 0. There are gate_entries counters. */
    uint64_t (*pass)(hl_gate_counter *counters, const hl_config *config, const hl_key *key,
                     uint64_t step);
    uint64_t (*storage_bits)(const hl_config *config);
} hl_gate;

/* NULL past the last. The first is "none", which has no functions. */
const hl_gate *hl_gate_at(uint32_t number);

#endif
