/*
 * The keys that are searched, and the values that are worth trying. Keys that say what is measured
 * (weight, closed_only) or that describe the processor (ipc) are the user's.
 */
#include "sim/study/moves.h"

#include <string.h>

#include "sim/engine/engine.h"

enum {
    MOST_WAYS = 8, /* more cost no storage, but much logic */
    MOST_ENTRIES = 1 << 16,
    SIZE_REACH = 4, /* a factor */
    MAX_RUNGS = 20,
};

/* A choice has no rungs: all its values are tried. */
static const struct ladder {
    const char *key;
    size_t reach;              /* rungs to try below the present value; half as many above */
    uint32_t rungs[MAX_RUNGS]; /* ascending, up to the first 0 */
} ladders[] = {
    {"address_bits", 3, {8, 10, 12, 14, 16, 18, 20, 24, 32, 48}},
    {"signature_bits", 3, {4, 6, 8, 10, 12, 14, 16, 20, 24, 32}},
    {"stack_depth", 3, {1, 2, 3, 4, 6, 8, 12, 16, 32, 64}},
    {"return_bits", 3, {4, 5, 6, 8, 12, 16}},
    {"counter_bits", 8, {5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 16, 20, 24}},
    {"key_bits", 12, {8, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 22, 24, 28, 32}},
    {"queue_depth", 8, {1, 2, 4, 8, 16, 32, 64, 128, 256}},
    {"policy", 0, {0}},
    {"hash", 0, {0}},
};

/* NULL if it is pinned. */
static const hl_config_key *free_key(const char *name, const bool *pinned)
{
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        if (strcmp(key->name, name) == 0 && !pinned[key - hl_config_keys])
            return key;
    return NULL;
}

static size_t count_rungs(const struct ladder *ladder)
{
    size_t count = 0;
    while (count < MAX_RUNGS && ladder->rungs[count])
        count++;
    return count;
}

bool hl_moves_can_build(const hl_config *config)
{
    hl_error why;
    return hl_engine_check(&hl_rtl_engine, config, &why) == HL_OK;
}

static hl_status add(hl_moves *moves, const hl_config *config, size_t dimension, hl_error *err)
{
    if (!hl_moves_can_build(config) || hl_array_push(moves, (hl_move){*config, dimension}))
        return HL_OK;
    return hl_fail_memory(err);
}

/* Tables of config.ways ways and `least` to `most` entries; or the one size that is pinned. */
static hl_status add_sizes(hl_moves *moves, hl_config config, uint64_t least, uint64_t most,
                           const bool *pinned, hl_error *err)
{
    if (!free_key("entries", pinned))
        return add(moves, &config, 0, err);
    for (config.entries = config.ways ? config.ways : 1;
         config.entries <= most && config.entries <= MOST_ENTRIES; config.entries *= 2)
        if (config.entries >= least)
            HL_TRY(add(moves, &config, 0, err));
    return HL_OK;
}

/* Entries are ways times a power of two, so it takes odd ways to get sizes in between. */
static hl_status add_shapes(hl_moves *moves, hl_config config, uint64_t least, uint64_t most,
                            const bool *pinned, hl_error *err)
{
    if (!free_key("ways", pinned))
        return add_sizes(moves, config, least, most, pinned, err);
    for (config.ways = 1; config.ways <= MOST_WAYS; config.ways++)
        HL_TRY(add_sizes(moves, config, least, most, pinned, err));
    return HL_OK;
}

/* Sets each free key to the rung at `height`, from 0 to 1, of its ladder. One that is 0 is off. */
static hl_config at_height(hl_config config, double height, bool turn_on, const bool *pinned)
{
    for (const struct ladder *ladder = ladders; ladder < ladders + HL_LENGTH(ladders); ladder++) {
        const hl_config_key *key = free_key(ladder->key, pinned);
        size_t count = count_rungs(ladder);
        if (key && count && (turn_on || hl_config_key_value(key, &config)))
            hl_axis_apply(key, ladder->rungs[(size_t)(height * (double)(count - 1))], &config);
    }
    return config;
}

hl_status hl_moves_survey(hl_moves *moves, const hl_config *start, const bool pinned[HL_KEY_COUNT],
                          hl_error *err)
{
    const hl_config starts[] = {
        *start,
        at_height(*start, 0.15, false, pinned),
        at_height(*start, 0.45, false, pinned),
        at_height(*start, 0.45, true, pinned),
        at_height(*start, 1, false, pinned),
    };
    for (size_t i = 0; i < HL_LENGTH(starts); i++) {
        if (free_key("entries", pinned))
            HL_TRY(add_sizes(moves, starts[i], 1, MOST_ENTRIES, pinned, err));
        HL_TRY(add_shapes(moves, starts[i], 1, 2, pinned, err));
    }
    return HL_OK;
}

static hl_status add_rungs(hl_moves *moves, hl_config config, const struct ladder *ladder,
                           const hl_config_key *key, hl_error *err)
{
    size_t count = count_rungs(ladder), below = 0, dimension = 1 + (size_t)(ladder - ladders);
    uint32_t now = hl_config_key_value(key, &config);
    /* Where 0 is allowed, it stands for no limit. */
    while (below < count && (ladder->rungs[below] < now || !now))
        below++;
    for (size_t i = 0; i < count; i++) {
        hl_axis_apply(key, ladder->rungs[i], &config);
        if (ladder->rungs[i] != now && i + ladder->reach >= below &&
            i <= below + (ladder->reach + 1) / 2)
            HL_TRY(add(moves, &config, dimension, err));
    }
    for (uint32_t value = 0; key->choice && key->choice(value); value++) {
        hl_axis_apply(key, value, &config);
        if (value != now)
            HL_TRY(add(moves, &config, dimension, err));
    }
    return HL_OK;
}

hl_status hl_moves_around(hl_moves *moves, const hl_config *centre, const bool pinned[HL_KEY_COUNT],
                          hl_error *err)
{
    uint64_t entries = centre->entries;
    HL_TRY(add_shapes(moves, *centre, entries / SIZE_REACH, entries * SIZE_REACH, pinned, err));
    for (size_t i = 0; i < HL_LENGTH(ladders); i++) {
        const hl_config_key *key = free_key(ladders[i].key, pinned);
        if (key)
            HL_TRY(add_rungs(moves, *centre, &ladders[i], key, err));
    }
    return HL_OK;
}

void hl_moves_repeat(hl_config *config, const hl_config *centre, const hl_config *move)
{
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        if (hl_config_key_value(key, move) != hl_config_key_value(key, centre))
            hl_axis_apply(key, hl_config_key_value(key, move), config);
}
