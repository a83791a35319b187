/*
 * Next executing tail, as Dynamo chose its traces. Only heads are counted, here in a direct-mapped
 * table. When one grows hot, whichever path is then running from it is taken to be the hot one.
 */
#include "models/baseline/gate.h"

static uint64_t pass(hl_gate_counter *counters, const hl_config *config, const hl_key *key,
                     uint64_t head, uint64_t step)
{
    (void)key;
    hl_gate_counter *counter = &counters[hl_hash(0, head) >> 32 & (config->gate_entries - 1)];
    uint64_t count = (counter->tag == head ? counter->count : 0) + step;
    bool opens = count >= config->gate_threshold;
    *counter = (hl_gate_counter){head, opens ? 0 : count};
    return opens ? step : 0;
}

/* A short key hides its head, so the queue must carry that too. */
static uint64_t storage_bits(const hl_config *config)
{
    unsigned index = hl_bits_for(config->gate_entries);
    unsigned tag = config->address_bits > index ? config->address_bits - index : 0;
    uint64_t queued = config->key_bits ? (uint64_t)config->queue_depth * config->address_bits : 0;
    return (uint64_t)config->gate_entries * (tag + hl_bits_for(config->gate_threshold)) + queued;
}

const hl_gate hl_next_tail_gate = {
    .name = "next-tail",
    .pass = pass,
    .storage_bits = storage_bits,
};
