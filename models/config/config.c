/* Presets, assignments, and the rules between keys. */
#include "models/config/config.h"

#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "common/text.h"
#include "models/baseline/gate.h"
#include "models/config/keys.h"
#include "models/policy/policy.h"

/* Each preset is what it changes in the defaults. */
static const struct {
    const char *name, *changes;
} presets[] = {
    {"tiny", "entries=512, ways=1, address_bits=16, signature_bits=12, return_bits=8,"
             "queue_depth=4, update_cycles=3"},
    {"4k", "entries=128, ways=8, hash=skewed, address_bits=20, signature_bits=12, key_bits=16,"
           "counter_bits=17, stack_depth=8, return_bits=6, queue_depth=2"},
    {"default", NULL},
    {"16k", "entries=512, ways=8, hash=xor, address_bits=24, signature_bits=16, key_bits=17,"
            "counter_bits=18, stack_depth=16, return_bits=12, queue_depth=38"},
    {"large", "entries=2048, ways=8, address_bits=32, signature_bits=24, counter_bits=32,"
              "stack_depth=64, return_bits=16, queue_depth=256"},
};

hl_status hl_config_preset(hl_config *config, const char *name, hl_error *err)
{
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        HL_TRY(hl_config_key_parse(key, key->initial, config, err));
    for (size_t i = 0; i < HL_LENGTH(presets); i++)
        if (strcasecmp(presets[i].name, name) == 0)
            return presets[i].changes ? hl_config_assign(config, presets[i].changes, err) : HL_OK;
    return hl_misuse(err, "the preset must be tiny, 4k, default, 16k or large, not '%.100s'", name);
}

static hl_status set_key(hl_config *config, const char *name, const char *value, hl_error *err)
{
    const hl_config_key *key;
    HL_TRY(hl_config_key_find(&key, name, err));
    return hl_config_key_parse(key, value, config, err);
}

static hl_status assign_each(hl_config *config, char *rest, hl_error *err)
{
    while (rest) {
        char *name = rest, *value = strchr(rest, '=');
        if (!value)
            return hl_misuse(err, "expected key=value, not '%.100s'", name);
        *value++ = '\0';
        /* A comma that leads to no other key belongs to the value, and is refused with it. */
        rest = strchr(value, '=') ? strchr(value, ',') : NULL;
        if (rest)
            *rest++ = '\0';
        HL_TRY(set_key(config, hl_text_trim(name), hl_text_trim(value), err));
    }
    return HL_OK;
}

hl_status hl_config_assign(hl_config *config, const char *assignments, hl_error *err)
{
    char *copy = strdup(assignments);
    if (!copy)
        return hl_fail_memory(err);
    hl_status status = assign_each(config, copy, err);
    free(copy);
    return status;
}

static hl_status check_shape(const hl_config *config, hl_error *err)
{
    uint32_t entries = config->entries, ways = hl_config_ways(config), sets = entries / ways;
    if (ways > HL_MAX_WAYS)
        return hl_misuse(err, "a fully associative table has at most %u entries", HL_MAX_WAYS);
    if (!sets)
        return hl_misuse(err, "ways=%u is more than entries=%u", ways, entries);
    uint32_t fewer = ways << (31 - __builtin_clz(sets));
    if (entries != fewer)
        return hl_misuse(err, "entries=%u is not ways=%u times a power of two, as %u and %u are",
                         entries, ways, fewer, 2 * fewer);
    if (config->filter_entries & (config->filter_entries - 1))
        return hl_misuse(err, "filter_entries=%u is not a power of two", config->filter_entries);
    if (config->gate_entries & (config->gate_entries - 1))
        return hl_misuse(err, "gate_entries=%u is not a power of two", config->gate_entries);
    return HL_OK;
}

/* An index takes the place of a head's low bits, or of a short key's. */
static hl_status check_widths(const hl_config *config, hl_error *err)
{
    bool filter_is_larger = config->filter_entries > hl_config_sets(config);
    uint32_t sets = filter_is_larger ? config->filter_entries : hl_config_sets(config);
    uint32_t most =
        config->filter_entries > config->entries ? config->filter_entries : config->entries;
    if (!config->key_bits && hl_bits_for(sets) > config->address_bits)
        return hl_misuse(err, "address_bits=%u is too few to index %u sets; that takes %u",
                         config->address_bits, sets, hl_bits_for(sets));
    if (config->key_bits && hl_bits_for(most) >= config->key_bits)
        return hl_misuse(err, "key_bits=%u is too few for %u entries; they take at least %u",
                         config->key_bits, most, hl_bits_for(most) + 1);
    return HL_OK;
}

hl_status hl_config_check(const hl_config *config, hl_error *err)
{
    const hl_policy *policy = hl_policy_at(config->policy);
    const hl_gate *gate = hl_gate_at(config->gate);
    HL_TRY(check_shape(config, err));
    HL_TRY(check_widths(config, err));
    if (policy->needs_sets && config->hash == HL_HASH_SKEWED)
        return hl_misuse(err, "policy=%s keeps an order within each set, so hash cannot be skewed",
                         policy->name);
    if (gate->needs_heads && config->key_bits)
        return hl_misuse(err, "gate=%s counts heads, so key_bits must be 0", gate->name);
    return HL_OK;
}
