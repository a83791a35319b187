/* The rules that span several keys. Each key's own range is checked when it is parsed. */
#include "models/config/check.h"

#include "models/policy/policy.h"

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

/* A set's index stands in for the low bits of a head or a short key, so those must be wider. */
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

/* Draining stands in for all that would halve a counter, or hold back a path that misses. */
static hl_status check_draining(const hl_config *config, hl_error *err)
{
    uint32_t period = config->drain_period;
    if (period & (period - 1))
        return hl_misuse(err, "drain_period=%u is not a power of two", period);
    if (period > hl_low_bits(config->counter_bits))
        return hl_misuse(err, "counter_bits=%u is too few for drain_period=%u; that takes %u",
                         config->counter_bits, period, hl_bits_for(period) + 1);
    if (config->ageing)
        return hl_misuse(err, "what has drained cannot be forgotten, so ageing must be 0");
    if (config->gate)
        return hl_misuse(err, "a table that drains samples its misses, so gate must be none");
    return HL_OK;
}

static hl_status check_lbr(const hl_config *config, hl_error *err)
{
    if (config->lbr_entries == 1)
        return hl_misuse(err, "no path fits in lbr_entries=1; the shortest takes 2");
    if (config->lbr_period < config->lbr_entries)
        return hl_misuse(err, "samples cannot overlap, so lbr_period must be at least %u",
                         config->lbr_entries);
    return HL_OK;
}

hl_status hl_config_check(const hl_config *config, hl_error *err)
{
    const hl_policy *policy = hl_policy_at(config->policy);
    HL_TRY(check_shape(config, err));
    HL_TRY(check_widths(config, err));
    if (config->cut_paths && config->signature_bits < 3)
        return hl_misuse(err, "cut_paths takes at least 3 signature_bits");
    if (config->lbr_entries)
        return check_lbr(config, err);
    if (config->retire_width > 1 && config->filter_entries)
        return hl_misuse(err, "the filter takes one path in a cycle, so retire_width must be 1");
    if (config->drain_period)
        return check_draining(config, err);
    if (policy->needs_sets && config->hash == HL_HASH_SKEWED)
        return hl_misuse(err, "policy=%s keeps an order within each set, so hash cannot be skewed",
                         policy->name);
    return HL_OK;
}
