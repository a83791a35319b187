/* Adds up the fields of each memory. docs/detector.md has the same sums in words. */
#include "models/config/storage.h"

#include <stdbool.h>

#include "models/baseline/gate.h"
#include "models/policy/policy.h"

/* An entry's set stands for some bits of its key, and a count of 0 marks it as free. */
static uint64_t table_bits(uint64_t entries, uint64_t sets, uint64_t key, uint64_t counter)
{
    return entries * (key - hl_bits_for(sets) + counter);
}

hl_storage hl_config_storage(const hl_config *config)
{
    const hl_policy *policy = hl_policy_at(config->policy);
    const hl_gate *gate = hl_gate_at(config->gate);
    uint64_t whole =
        config->address_bits + config->signature_bits + 1; /* 1 for the flag `folded` */
    uint64_t key = hl_config_key_bits(config);
    uint64_t weight = hl_config_weight_bits(config), filter = config->filter_entries;
    uint64_t frame = whole + weight + config->return_bits + 2; /* flags: open, and trap */
    bool drains = config->drain_period != 0;
    hl_storage storage = {
        .table = table_bits(config->entries, hl_config_sets(config), key, config->counter_bits) +
                 (policy->storage_bits && !drains ? policy->storage_bits(config) : 0),
        .stack = config->stack_depth * frame,
        .queue = config->queue_depth * (key + weight),
        .filter = table_bits(filter, filter, key, config->filter_bits) +
                  hl_bits_for(config->sample_period) +
                  (gate->storage_bits ? gate->storage_bits(config) : 0),
        .fifo = drains ? config->fifo_depth * (key + hl_config_record_count_bits(config)) : 0,
    };
    storage.total = storage.table + storage.stack + storage.queue + storage.filter + storage.fifo;
    return storage;
}
