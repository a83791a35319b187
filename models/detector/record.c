/* Packs fields as rtl/hl_back_end.sv does. */
#include "models/detector/record.h"

#include <string.h>

unsigned hl_record_words(const hl_config *config)
{
    return (1 + hl_config_record_count_bits(config) + hl_config_key_bits(config) + 31) / 32;
}

/* These two move *at, the number of a bit, past the field. */
static void put_field(uint32_t *words, unsigned *at, uint64_t value, unsigned bits)
{
    for (unsigned i = 0; i < bits; i++, ++*at)
        words[*at / 32] |= (uint32_t)(value >> i & 1) << *at % 32;
}

static uint64_t get_field(const uint32_t *words, unsigned *at, unsigned bits)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < bits; i++, ++*at)
        value |= (uint64_t)(words[*at / 32] >> *at % 32 & 1) << i;
    return value;
}

void hl_record_pack(uint32_t *words, const hl_entry *record, const hl_config *config)
{
    unsigned at = 0;
    memset(words, 0, hl_record_words(config) * sizeof *words);
    put_field(words, &at, 1, 1);
    put_field(words, &at, record->count, hl_config_record_count_bits(config));
    if (config->key_bits) {
        put_field(words, &at, record->key.head, config->key_bits);
    } else {
        put_field(words, &at, record->key.head, config->address_bits);
        put_field(words, &at, record->key.signature, config->signature_bits);
        put_field(words, &at, record->key.folded, 1);
    }
}

bool hl_record_unpack(hl_entry *record, const uint32_t *words, const hl_config *config)
{
    unsigned at = 0;
    bool marked = get_field(words, &at, 1);
    *record = (hl_entry){.count = get_field(words, &at, hl_config_record_count_bits(config))};
    if (config->key_bits) {
        record->key = (hl_key){.head = get_field(words, &at, config->key_bits), .folded = true};
    } else {
        record->key.head = get_field(words, &at, config->address_bits);
        record->key.signature = get_field(words, &at, config->signature_bits);
        record->key.folded = get_field(words, &at, 1);
    }
    return marked && record->count && !get_field(words, &at, 32 * hl_record_words(config) - at);
}
