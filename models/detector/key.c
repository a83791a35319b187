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
    bool indirect = branch->kind == HL_IJUMP;
    if (!indirect && !hl_kind_is_conditional(branch->kind))
        return false;
    unsigned bits = config->signature_bits;
    bool spills = key->signature >> (bits - 1);
    uint64_t mark = indirect ? hash_target(branch->next, bits) : branch->kind == HL_TAKEN;
    uint64_t shifted = key->signature << 1 ^ (spills ? HL_SIGNATURE_TAPS : 0);
    key->signature = (shifted ^ mark) & hl_low_bits(bits);
    key->folded = key->folded || spills || indirect;
    return true;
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
