/* One configuration of the detector, for model, RTL and synthesis alike. keys.c describes it. */
#ifndef HL_MODELS_CONFIG_CONFIG_H
#define HL_MODELS_CONFIG_CONFIG_H

#include <stdint.h>

#include "common/error.h"

enum {
    HL_IPC_UNIT = 1000 /* hl_config.ipc counts thousandths */
};

typedef enum hl_weight {
    HL_WEIGHT_COUNT,
    HL_WEIGHT_INSTRUCTIONS,
} hl_weight;

/* Every field has one type, so that the table of keys can reach each by its offset. */
typedef struct hl_config {
    uint32_t entries, ways;
    uint32_t policy; /* see hl_policy_at */
    uint32_t weight; /* an hl_weight */
    uint32_t closed_only;
    uint32_t address_bits, signature_bits, counter_bits;
    uint32_t stack_depth, return_bits;
    uint32_t seed;
    uint32_t ipc, queue_depth, update_cycles;
} hl_config;

/* Sets every key, as "tiny", "default" or "large" has it. */
hl_status hl_config_preset(hl_config *config, const char *name, hl_error *err);

/* Sets one key, and checks its range. Neither name nor value minds letter case. */
hl_status hl_config_set(hl_config *config, const char *name, const char *value, hl_error *err);

/* The same for "key=value", or for several of those with commas between them. */
hl_status hl_config_assign(hl_config *config, const char *assignments, hl_error *err);

/* Refuses keys that do not fit together. All that takes an hl_config expects it to have passed. */
hl_status hl_config_check(const hl_config *config, hl_error *err);

static inline uint32_t hl_config_sets(const hl_config *config)
{
    return config->entries / config->ways;
}

static inline unsigned hl_config_index_bits(const hl_config *config)
{
    return (unsigned)__builtin_ctz(hl_config_sets(config));
}

/* The width of a path's instruction count, which saturates; 0 if paths are only counted. */
unsigned hl_config_weight_bits(const hl_config *config);

/* The size of each of the detector's memories, in bits. */
typedef struct hl_storage {
    uint64_t table, stack, queue, total;
} hl_storage;

hl_storage hl_config_storage(const hl_config *config);

/* A word whose low `bits` bits, 0 to 64, are set. */
static inline uint64_t hl_low_bits(unsigned bits)
{
    return bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
}

#endif
