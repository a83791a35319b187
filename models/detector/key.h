/*
 * What the detector knows a path by: its head, and a signature of its branches.
 *
 * A signature starts as 1, and each conditional branch shifts its outcome in from the right, so
 * TNN is 0b1100. Once the leading 1 falls off the top, the register goes on as a CRC of all the
 * outcomes. An indirect jump shifts too, and adds a hash of its target. After either the path is
 * folded: still told apart from others, but its outcomes can no longer be read back. Under
 * cut_paths a path ends before it would fold.
 */
#ifndef HL_MODELS_DETECTOR_KEY_H
#define HL_MODELS_DETECTOR_KEY_H

#include "common/index.h"
#include "models/config/config.h"
#include "traces/format/branch.h"

/* The CRC's polynomial at any width is the low bits of this, which rtl/hl_pkg.sv repeats. */
#define HL_SIGNATURE_TAPS UINT64_C(0x0c9ae8186a36a9e7)

typedef struct hl_key {
    uint64_t head; /* its low address_bits */
    uint64_t signature;
    bool folded;
} hl_key;

/* Whether the detector would take the two for the same path. */
static inline bool hl_key_equals(const hl_key *a, const hl_key *b)
{
    return a->signature == b->signature && a->head == b->head && a->folded == b->folded;
}

/* A hash for the simulator's own hash tables. It is no part of the detector. */
static inline uint64_t hl_key_hash(const hl_key *key)
{
    return hl_hash(hl_hash(hl_hash(0, key->head), key->signature), key->folded);
}

/* The key of a path that has no branches yet. */
hl_key hl_key_open(const hl_config *config, uint64_t head);

/*
 * Adds a branch to the path. Returns whether that shifted the signature, as only conditional
 * branches do, and indirect jumps that fold.
 */
bool hl_key_extend(hl_key *key, const hl_config *config, const hl_branch *branch);

/*
 * A short key: a hash of the whole key, `bits` wide, in the place of the head. It cannot be read
 * back, so it is marked as folded. With `bits` 0, the key stays as it is.
 */
hl_key hl_key_shorten(const hl_key *key, unsigned bits);

/* Tables with which to make short keys a byte at a time. */
typedef struct hl_shortener {
    uint32_t head[8][256], signature[8][256], folded;
} hl_shortener;

/* Fills in the tables, which serve any width up to 32. */
void hl_shortener_init(hl_shortener *shortener);

/* Gives the same as hl_key_shorten, faster. */
static inline hl_key hl_shortener_apply(const hl_shortener *shortener, const hl_key *key,
                                        unsigned bits)
{
    if (!bits)
        return *key;
    uint32_t hash = key->folded ? shortener->folded : 0;
    uint64_t head = key->head, signature = key->signature;
    for (unsigned byte = 0; head | signature; byte++, head >>= 8, signature >>= 8)
        hash ^= shortener->head[byte][head & 0xff] ^ shortener->signature[byte][signature & 0xff];
    return (hl_key){.head = hash & hl_low_bits(bits), .folded = true};
}

/* Writes the path's outcomes, such as "TNN". False, with "", if the key is folded or empty. */
bool hl_key_outcomes(const hl_key *key, char outcomes[64]);

#endif
