/* One configuration of the detector, for model, RTL and synthesis alike. keys.c describes it. */
#ifndef HL_MODELS_CONFIG_CONFIG_H
#define HL_MODELS_CONFIG_CONFIG_H

#include <stdbool.h>
#include <stdint.h>

#include "common/error.h"
#include "models/config/path_end.h"

enum {
    HL_IPC_UNIT = 1000, /* hl_config.ipc counts thousandths */
    HL_MAX_WAYS = 4096,
    HL_MAX_LANES = 4, /* the greatest retire_width */
    HL_MAX_BUFFER_DEPTH = 1024,
};

typedef enum hl_weight {
    HL_WEIGHT_COUNT,
    HL_WEIGHT_INSTRUCTIONS,
} hl_weight;

typedef enum hl_hash_kind {
    HL_HASH_XOR,
    HL_HASH_HEAD,
    HL_HASH_SKEWED,
} hl_hash_kind;

/* Every field has one type, so that the table of keys can reach each by its offset. */
typedef struct hl_config {
    uint32_t entries;
    uint32_t ways;   /* see hl_config_ways */
    uint32_t policy; /* see hl_policy_at */
    uint32_t hash;   /* an hl_hash_kind */
    uint32_t weight; /* an hl_weight */
    uint32_t closed_only;
    uint32_t scope; /* an hl_path_scope */
    uint32_t cut_paths;
    uint32_t address_bits, signature_bits, key_bits, counter_bits;
    uint32_t stack_depth, return_bits;
    uint32_t filter_entries, filter_bits, ageing;
    uint32_t sample_period;
    uint32_t gate; /* see hl_gate_at */
    uint32_t gate_entries, gate_threshold;
    uint32_t seed;
    uint32_t ipc, queue_depth, update_cycles;
    uint32_t retire_width, buffer_depth;
    uint32_t drain_period, fifo_depth;
    uint32_t lbr_entries, lbr_period;
} hl_config;

enum {
    HL_KEY_COUNT = sizeof(hl_config) / sizeof(uint32_t)
};

/* The entries in each set. Use this, not the field, in which 0 means all of them. */
static inline uint32_t hl_config_ways(const hl_config *config)
{
    return config->ways ? config->ways : config->entries;
}

/* The number of sets: a power of two. */
static inline uint32_t hl_config_sets(const hl_config *config)
{
    return config->entries / hl_config_ways(config);
}

/* The width of a set's index. */
static inline unsigned hl_config_index_bits(const hl_config *config)
{
    return (unsigned)__builtin_ctz(hl_config_sets(config));
}

/* The width of a path's instruction count, which saturates; 0 if paths are only counted. */
static inline unsigned hl_config_weight_bits(const hl_config *config)
{
    if (config->weight == HL_WEIGHT_COUNT)
        return 0;
    return config->counter_bits > 32 ? config->counter_bits : 32;
}

/* The width of a key as queue and table store it. A whole key has a bit for `folded`. */
static inline unsigned hl_config_key_bits(const hl_config *config)
{
    return config->key_bits ? config->key_bits : config->address_bits + config->signature_bits + 1;
}

/* Whether the profile is a sum that software keeps, of drained records or of samples. */
static inline bool hl_config_is_summed(const hl_config *config)
{
    return config->drain_period || config->lbr_entries;
}

/* The width of a drained record's count, which is an entry's count or one path's weight. */
static inline unsigned hl_config_record_count_bits(const hl_config *config)
{
    return config->weight == HL_WEIGHT_COUNT ? config->counter_bits : hl_config_weight_bits(config);
}

/*
 * The weight that a count of 1 stands for, once the sampler and the filter have thinned the paths.
 */
static inline uint64_t hl_config_unit(const hl_config *config)
{
    if (config->lbr_entries)
        return 1;
    return (uint64_t)config->sample_period << (config->filter_entries ? config->filter_bits : 0);
}

/* How many bits it takes to tell this many values apart: 0 for 1, 3 for 5 to 8. */
static inline unsigned hl_bits_for(uint64_t values)
{
    return values > 1 ? 64 - (unsigned)__builtin_clzll(values - 1) : 0;
}

/* A word whose low `bits` bits, 0 to 64, are set. */
static inline uint64_t hl_low_bits(unsigned bits)
{
    return bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
}

#endif
