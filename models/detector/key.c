/* Builds signatures a branch at a time, as the hardware does, and reads them back. */
#include "models/detector/key.h"

#include "models/detector/random.h"

/*
 * Each bit is the parity of a random half of the address. Adding the address as it is would be
 * cheaper, but nearby targets differ in their low bits, just where they could cancel an outcome.
 */
static uint64_t hash_target(uint64_t target, unsigned bits)
{
    uint64_t hash = 0;
    for (unsigned bit = 0; bit < bits; bit++)
        hash |= (uint64_t)__builtin_parityll(target & hl_random_constant(bit)) << bit;
    return hash;
}

hl_key hl_key_open(const hl_config *config, uint64_t head)
{
    return (hl_key){.head = head & hl_low_bits(config->address_bits), .signature = 1};
}

bool hl_key_extend(hl_key *key, const hl_config *config, const hl_branch *branch)
{
    bool indirect = branch->kind == HL_IJUMP && !config->cut_paths;
    if (!indirect && !hl_kind_is_conditional(branch->kind))
        return false;
    unsigned bits = config->signature_bits;
    bool spills = key->signature >> (bits - 1);
    uint64_t addend = indirect ? hash_target(branch->next, bits) : branch->kind == HL_TAKEN;
    uint64_t shifted = key->signature << 1 ^ (spills ? HL_SIGNATURE_TAPS : 0);
    key->signature = (shifted ^ addend) & hl_low_bits(bits);
    key->folded = key->folded || spills || indirect;
    return true;
}

/*
 * Each bit is the parity of a random half of the key, so any two keys meet with a chance 2^-bits.
 */
hl_key hl_key_shorten(const hl_key *key, unsigned bits)
{
    if (!bits)
        return *key;
    uint64_t hash = 0;
    for (unsigned bit = 0; bit < bits; bit++) {
        uint64_t chosen = (key->head & hl_random_constant(64 + bit)) ^
                          (key->signature & hl_random_constant(128 + bit)) ^
                          (key->folded & hl_random_constant(192 + bit));
        hash |= (uint64_t)__builtin_parityll(chosen) << bit;
    }
    return (hl_key){.head = hash, .folded = true};
}

static uint32_t hash_of(hl_key key)
{
    return (uint32_t)hl_key_shorten(&key, 32).head;
}

/* The hash is linear, so that of a byte is the sum of those of its bits. */
void hl_shortener_init(hl_shortener *shortener)
{
    shortener->folded = hash_of((hl_key){.folded = true});
    for (unsigned byte = 0; byte < 8; byte++) {
        uint32_t *head = shortener->head[byte], *signature = shortener->signature[byte];
        head[0] = signature[0] = 0;
        for (uint64_t bit = 1; bit < 256; bit *= 2) {
            uint32_t of_head = hash_of((hl_key){.head = bit << 8 * byte});
            uint32_t of_signature = hash_of((hl_key){.signature = bit << 8 * byte});
            for (uint64_t lower = 0; lower < bit; lower++) {
                head[bit + lower] = head[lower] ^ of_head;
                signature[bit + lower] = signature[lower] ^ of_signature;
            }
        }
    }
}

bool hl_key_outcomes(const hl_key *key, char outcomes[64])
{
    *outcomes = '\0';
    if (key->folded || !key->signature)
        return false;
    for (int bit = 62 - __builtin_clzll(key->signature); bit >= 0; bit--)
        *outcomes++ = key->signature >> bit & 1 ? 'T' : 'N';
    *outcomes = '\0';
    return true;
}
