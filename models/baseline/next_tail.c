/*
 * Next executing tail, as Dynamo chose its traces. Only heads are counted, here in a direct-mapped
 * table. When one grows hot, whichever path is then running from it is taken to be the hot one.
 */
#include "models/baseline/gate.h"

static uint64_t pass(hl_gate_counter *counters, const hl_config *config, const hl_key *key,
                     uint64_t step)
{
    hl_gate_counter *counter = &counters[hl_hash(0, key->head) >> 32 & (config->gate_entries - 1)];
    uint64_t count = (counter->tag == key->head ? counter->count : 0) + step;
    bool opens = count >= config->gate_threshold;
    *counter = (hl_gate_counter){key->head, opens ? 0 : count};
    return opens ? step : 0;
}

static uint64_t storage_bits(const hl_config *config)
{
    unsigned index = hl_bits_for(config->gate_entries);
    unsigned tag = config->address_bits > index ? config->address_bits - index : 0;
    return (uint64_t)config->gate_entries * (tag + hl_bits_for(config->gate_threshold));
}

const hl_gate hl_next_tail_gate = {
    .name = "next-tail",
    .needs_heads = true,
    .pass = pass,
    .storage_bits = storage_bits,
};
