/*
 * Gates: small counters that a path must get past, when it misses, before the policy sees it. Paths
 * that are in the table bypass the gate. A new gate is a file here and a line in gate.c.
 */
#ifndef HL_MODELS_BASELINE_GATE_H
#define HL_MODELS_BASELINE_GATE_H

#include "models/detector/key.h"

typedef struct hl_gate_counter {
    uint64_t tag, count; /* the count stays below gate_threshold */
} hl_gate_counter;

typedef struct hl_gate {
    const char *name;

    /*
     * Counts a miss of `step` in the gate_entries counters. Returns the step with which the path
     * goes on to the policy, or 0 if it is held back. `head` is the path's own, even if its key is
     * short.
     */
    uint64_t (*pass)(hl_gate_counter *counters, const hl_config *config, const hl_key *key,
                     uint64_t head, uint64_t step);
    uint64_t (*storage_bits)(const hl_config *config); /* of the counters, in hardware */
} hl_gate;

/* The gate for a value of the key `gate`; NULL past the last. Gate 0, "none", has no functions. */
const hl_gate *hl_gate_at(uint32_t number);

#endif
