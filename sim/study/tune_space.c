/*
 * The table's shape, entries and ways together, is one dimension of the search. Each key that has a
 * `tuning` in the table of keys is another. With the steps 1, 2, 3, 4, 6, 8, 12, 16, 32, 64 and a
 * reach of 3, the neighbours of 8 are 3, 4, 6, 12 and 16.
 *
 * Keys that say what is measured, or that describe the processor, are never varied.
 */
#include "sim/study/tune_space.h"

#include "sim/engine/engine.h"

enum {
    MOST_WAYS = 8, /* more cost no storage, but much logic */
    MOST_ENTRIES = 1 << 16,
    SIZE_REACH = 4, /* neighbours have up to this many times the entries, or this fraction */
};

#define IS_PINNED(field) pinned[offsetof(hl_config, field) / sizeof(uint32_t)]

/*
 * Paths are cut so that every entry decodes, which a hashed key or a shorter head would undo; and
 * the signature's width then says what a path is. Whether a table drains is the user's choice.
 */
static bool is_varied(const hl_config_key *key, const hl_config *config, const bool *pinned)
{
    if (config->cut_paths && (key->part & (HL_PART_PATH_KEY | HL_PART_SHORTENER)))
        return false;
    if (!config->drain_period && key->offset == offsetof(hl_config, drain_period))
        return false;
    return key->tuning.order && !pinned[key - hl_config_keys] &&
           hl_config_key_has_effect(key, config);
}

static size_t count_steps(const hl_key_tuning *tuning)
{
    size_t count = 0;
    while (count < HL_LENGTH(tuning->steps) && tuning->steps[count])
        count++;
    return count;
}

bool hl_tune_can_build(const hl_config *config)
{
    hl_error why;
    return hl_engine_check(&hl_rtl_engine, config, &why) == HL_OK;
}

static hl_status add(hl_proposals *proposals, const hl_config *config, size_t dimension,
                     hl_error *err)
{
    if (!hl_tune_can_build(config) || hl_array_push(proposals, (hl_proposal){*config, dimension}))
        return HL_OK;
    return hl_fail_memory(err);
}

/* Tables of config.ways ways and `least` to `most` entries; or the one size that is pinned. */
static hl_status add_sizes(hl_proposals *proposals, hl_config config, uint64_t least, uint64_t most,
                           const bool *pinned, hl_error *err)
{
    if (IS_PINNED(entries))
        return add(proposals, &config, 0, err);
    for (config.entries = config.ways ? config.ways : 1;
         config.entries <= most && config.entries <= MOST_ENTRIES; config.entries *= 2)
        if (config.entries >= least)
            HL_TRY(add(proposals, &config, 0, err));
    return HL_OK;
}

/* Entries are ways times a power of two, so it takes odd ways to get sizes in between. */
static hl_status add_shapes(hl_proposals *proposals, hl_config config, uint64_t least,
                            uint64_t most, const bool *pinned, hl_error *err)
{
    if (IS_PINNED(ways))
        return add_sizes(proposals, config, least, most, pinned, err);
    for (config.ways = 1; config.ways <= MOST_WAYS; config.ways++)
        HL_TRY(add_sizes(proposals, config, least, most, pinned, err));
    return HL_OK;
}

/*
 * Sets each varied key to one of its steps: the first for a fraction of 0, the last for 1. A key
 * that is 0 is off, and stays so unless `turn_on` is set.
 */
static hl_config at_fraction(hl_config config, double fraction, bool turn_on, const bool *pinned)
{
    for (const hl_config_key *key = hl_config_keys; key->name; key++) {
        size_t count = is_varied(key, &config, pinned) ? count_steps(&key->tuning) : 0;
        if (count && (turn_on || hl_config_key_value(key, &config)))
            hl_config_key_store(key, &config,
                                key->tuning.steps[(size_t)(fraction * (double)(count - 1))]);
    }
    return config;
}

hl_status hl_tune_survey(hl_proposals *proposals, const hl_config *start,
                         const bool pinned[HL_KEY_COUNT], hl_error *err)
{
    const hl_config starts[] = {
        *start,
        at_fraction(*start, 0.15, false, pinned),
        at_fraction(*start, 0.45, false, pinned),
        at_fraction(*start, 0.45, true, pinned),
        at_fraction(*start, 1, false, pinned),
    };
    for (size_t i = 0; i < HL_LENGTH(starts); i++) {
        if (!IS_PINNED(entries))
            HL_TRY(add_sizes(proposals, starts[i], 1, MOST_ENTRIES, pinned, err));
        HL_TRY(add_shapes(proposals, starts[i], 1, 2, pinned, err));
    }
    return HL_OK;
}

/* The steps of a number that are near its present value, or the other values of a choice. */
static hl_status add_values(hl_proposals *proposals, hl_config config, const hl_config_key *key,
                            hl_error *err)
{
    const hl_key_tuning *tuning = &key->tuning;
    size_t count = count_steps(tuning), below = 0, dimension = 1 + (size_t)(key - hl_config_keys);
    uint32_t now = hl_config_key_value(key, &config);
    /* Where 0 is allowed, it stands for no limit, and so lies above every step. */
    while (below < count && (tuning->steps[below] < now || !now))
        below++;
    for (size_t i = 0; i < count; i++) {
        hl_config_key_store(key, &config, tuning->steps[i]);
        if (tuning->steps[i] != now && i + tuning->reach >= below &&
            i <= below + (tuning->reach + 1) / 2)
            HL_TRY(add(proposals, &config, dimension, err));
    }
    for (uint32_t value = 0; key->choice && key->choice(value); value++) {
        hl_config_key_store(key, &config, value);
        if (value != now)
            HL_TRY(add(proposals, &config, dimension, err));
    }
    return HL_OK;
}

hl_status hl_tune_neighbours(hl_proposals *proposals, const hl_config *centre,
                             const bool pinned[HL_KEY_COUNT], hl_error *err)
{
    uint64_t entries = centre->entries;
    HL_TRY(add_shapes(proposals, *centre, entries / SIZE_REACH, entries * SIZE_REACH, pinned, err));
    for (unsigned order = 1; order <= HL_KEY_COUNT; order++)
        for (const hl_config_key *key = hl_config_keys; key->name; key++)
            if (key->tuning.order == order && is_varied(key, centre, pinned))
                HL_TRY(add_values(proposals, *centre, key, err));
    return HL_OK;
}

void hl_tune_apply_change(hl_config *config, const hl_config *centre, const hl_config *neighbour)
{
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        if (hl_config_key_value(key, neighbour) != hl_config_key_value(key, centre))
            hl_config_key_store(key, config, hl_config_key_value(key, neighbour));
}
