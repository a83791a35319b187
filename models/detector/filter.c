/*
 * Each path adds its weight to the counter of its slot. If the slot held that same path and the
 * counter overflows, the path passes, with the carry as its weight. With 2-bit counters, a loop
 * that has a slot to itself passes once in four iterations.
 *
 * A miss takes the slot over together with its count, but cannot carry: it stops at the counter's
 * maximum. Starting each newcomer from 0 would lose more the wider the counter is. The filter never
 * stalls.
 */
#include "models/detector/filter.h"

#include <stdlib.h>

#include "models/detector/placement.h"

typedef struct slot {
    hl_key key;
    uint64_t count;
} slot;

struct hl_filter {
    const hl_shortener *shortener;
    unsigned key_bits, index_bits, count_bits;
    slot slots[];
};

hl_status hl_filter_create(hl_filter **out, const hl_config *config, const hl_shortener *shortener,
                           hl_error *err)
{
    hl_filter *filter = *out = calloc(1, sizeof *filter + config->filter_entries * sizeof(slot));
    if (!filter)
        return hl_fail_memory(err);
    filter->shortener = shortener;
    filter->key_bits = config->key_bits;
    filter->index_bits = hl_bits_for(config->filter_entries);
    filter->count_bits = config->filter_bits;
    for (uint32_t i = 0; i < config->filter_entries; i++)
        filter->slots[i].key = hl_cleared_key(config, filter->index_bits, i, 0);
    return HL_OK;
}

size_t hl_filter_apply(hl_filter *filter, hl_finished_path *paths, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        hl_key key = hl_shortener_apply(filter->shortener, &paths[i].key, filter->key_bits);
        slot *place = &filter->slots[hl_key_set(&key, HL_HASH_XOR, filter->index_bits, 0)];
        uint64_t sum = place->count + paths[i].weight, most = hl_low_bits(filter->count_bits);
        if (!hl_key_equals(&place->key, &key) && sum > most)
            sum = most;
        *place = (slot){key, sum & most};
        paths[kept] = paths[i];
        paths[kept].weight = sum >> filter->count_bits;
        kept += paths[kept].weight != 0;
    }
    return kept;
}

void hl_filter_free(hl_filter *filter)
{
    free(filter);
}
