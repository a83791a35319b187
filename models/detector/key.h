/*
 * What the detector knows a path by: its head, and a signature of its branches.
 *
 * A signature starts as 1, and each conditional branch shifts its outcome in from the right, so
 * TNN is 0b1100. Once the leading 1 falls off the top, the register goes on as a CRC of all the
 * outcomes. An indirect jump shifts too, and adds a hash of its target. After either the path is
 * folded: still told apart from others, but no longer spelt out.
 */
#ifndef HL_MODELS_DETECTOR_KEY_H
#define HL_MODELS_DETECTOR_KEY_H

#include "models/config/config.h"
#include "traces/format/branch.h"

/* The CRC's polynomial at any width is the low bits of this, which rtl/hl_pkg.sv repeats. */
#define HL_SIGNATURE_TAPS UINT64_C(0x0c9ae8186a36a9e7)

typedef struct hl_key {
    uint64_t head; /* its low address_bits */
    uint64_t signature;
    bool folded;
} hl_key;

static inline bool hl_key_equals(const hl_key *a, const hl_key *b)
{
    return a->signature == b->signature && a->head == b->head && a->folded == b->folded;
}

/* The key of a path that has no branches yet. */
hl_key hl_key_open(const hl_config *config, uint64_t head);

/* Adds a branch to the path. Returns whether it is of a kind that leaves a mark. */
bool hl_key_extend(hl_key *key, const hl_config *config, const hl_branch *branch);

/* Reads the outcomes back, such as "TNN". False if the key is folded. */
bool hl_key_outcomes(const hl_key *key, char outcomes[64]);

#endif
