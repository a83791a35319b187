/*
 * Which set a key belongs to. Head and signature are cut into pieces as wide as the index, and the
 * pieces are combined by XOR. With a 4-bit index, head 0x123 and signature 0x5 go to set 1 ^ 2 ^ 3
 * ^ 5 = 5.
 *
 * The head's lowest piece goes in unchanged, so an entry need not store it: it follows from the
 * index and the rest.
 */
#ifndef HL_MODELS_DETECTOR_PLACEMENT_H
#define HL_MODELS_DETECTOR_PLACEMENT_H

#include "models/detector/key.h"

/* The XOR of the word's pieces of `bits` bits; 0 if `bits` is 0. */
static inline uint32_t hl_fold(uint64_t word, unsigned bits)
{
    for (unsigned shift = bits; shift && shift < 64; shift *= 2)
        word ^= word >> shift;
    return (uint32_t)(word & hl_low_bits(bits));
}

/* The same, with piece j rotated left by first + j * step. Neither may be more than `bits`. */
static inline uint32_t hl_fold_rotated(uint64_t word, unsigned bits, unsigned first, unsigned step)
{
    uint64_t sum = 0, mask = hl_low_bits(bits);
    for (unsigned by = first; word; word >>= bits, by += step) {
        by -= by >= bits ? bits : 0;
        sum ^= (word & mask) << by;
    }
    return (uint32_t)((sum ^ sum >> bits) & mask);
}

/*
 * The set in which this way may hold the key, in a table whose index is `bits` wide.
 *
 * Skewed ways rotate the head's piece j left by way * j, and the signature's right by way * (j +
 * 1). Keys that collide in one way then seldom collide in another.
 */
static inline uint32_t hl_key_set(const hl_key *key, hl_hash_kind hash, unsigned bits, uint32_t way)
{
    if (hash != HL_HASH_SKEWED || !way || !bits)
        return hl_fold(key->head ^ (hash == HL_HASH_HEAD ? 0 : key->signature), bits);
    unsigned left = way < bits ? way : way % bits, right = bits - left;
    return hl_fold_rotated(key->head, bits, 0, left) ^
           hl_fold_rotated(key->signature, bits, right, right);
}

/*
 * The key that an entry holds after reset. A whole key of all zeros matches no path. But any short
 * key may occur, so there each way gets a tag of its own, and no key is in a set twice.
 */
static inline hl_key hl_cleared_key(const hl_config *config, unsigned bits, uint32_t set,
                                    uint32_t way)
{
    if (!config->key_bits)
        return (hl_key){0};
    hl_key key = {.head = (uint64_t)way << bits, .folded = true};
    key.head |= set ^ hl_key_set(&key, config->hash, bits, way);
    return key;
}

#endif
