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

/* A memory that takes a word from each lane has 1, 2 or 4 banks, all of one size. */
static uint64_t banked(const hl_config *config, uint64_t words)
{
    uint64_t banks = UINT64_C(1) << hl_bits_for(config->retire_width);
    return (words + banks - 1) / banks * banks;
}

static uint64_t wider(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* A branch waits as 7 flags, its target, its outcome or else its address, and its instructions. */
static uint64_t buffer_bits(const hl_config *config)
{
    uint64_t branch = 7 + wider(config->address_bits, config->return_bits) +
                      wider(config->signature_bits, config->return_bits) +
                      (config->weight == HL_WEIGHT_COUNT ? 0 : 32);
    return config->retire_width > 1 ? banked(config, config->buffer_depth) * branch : 0;
}

/* Each entry is a branch's address and its target. A counter times the samples. */
static hl_storage lbr_storage(const hl_config *config)
{
    uint64_t record = (uint64_t)config->lbr_entries * 2 * config->address_bits;
    uint64_t counter = hl_bits_for(2 * (uint64_t)config->lbr_period);
    return (hl_storage){.lbr = record, .filter = counter, .total = record + counter};
}

hl_storage hl_config_storage(const hl_config *config)
{
    if (config->lbr_entries)
        return lbr_storage(config);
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
        .buffer = buffer_bits(config),
        .queue = banked(config, config->queue_depth) * (key + weight),
        .filter = table_bits(filter, filter, key, config->filter_bits) +
                  hl_bits_for(config->sample_period) +
                  (gate->storage_bits ? gate->storage_bits(config) : 0),
        .fifo = drains ? config->fifo_depth * (key + hl_config_record_count_bits(config)) : 0,
    };
    storage.total = storage.table + storage.stack + storage.buffer + storage.queue +
                    storage.filter + storage.fifo;
    return storage;
}
