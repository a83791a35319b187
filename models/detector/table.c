/*
 * Counts paths in counters that never wrap.
 *
 * A path's weight is divided by 2^scale and rounded at random into a step. (Carrying the remainder
 * instead would favour one of two paths that alternate.) If a step would overflow its counter, all
 * counters halve, the scale rises, and the path tries again. Each try draws one random number.
 */
#include "models/detector/table.h"

#include <stdlib.h>

#include "models/detector/random.h"
#include "models/policy/policy.h"

enum {
    MAX_SCALE = 31 /* there, a step that would overflow is ignored */
};

struct hl_table {
    const hl_policy *policy;
    uint32_t entry_count, ways;
    unsigned index_bits;
    uint64_t max_count;

    unsigned scale;
    uint64_t random;
    hl_entry entries[];
};

hl_status hl_table_create(hl_table **out, const hl_config *config, hl_error *err)
{
    hl_table *table = *out = calloc(1, sizeof *table + config->entries * sizeof(hl_entry));
    if (!table)
        return hl_fail_memory(err);
    table->policy = hl_policy_at(config->policy);
    table->entry_count = config->entries;
    table->ways = config->ways;
    table->index_bits = hl_config_index_bits(config);
    table->max_count = hl_low_bits(config->counter_bits);
    table->random = hl_random_constant(config->seed);
    return HL_OK;
}

/* Head and signature, cut into pieces as wide as the index, and all added without carry. */
static hl_entry *set_of(hl_table *table, const hl_key *key)
{
    uint64_t sum = key->head ^ key->signature;
    for (unsigned shift = table->index_bits; shift && shift < 64; shift *= 2)
        sum ^= sum >> shift;
    return &table->entries[(sum & hl_low_bits(table->index_bits)) * table->ways];
}

/* An entry that has halved to 0 still answers to its key. An unused one has an impossible key. */
static hl_entry *find(hl_entry *set, uint32_t ways, const hl_key *key)
{
    for (uint32_t way = 0; way < ways; way++)
        if (hl_key_equals(&set[way].key, key))
            return &set[way];
    return NULL;
}

/* The first of the entries with the least count. */
static hl_entry *victim_in(hl_entry *set, uint32_t ways)
{
    hl_entry *victim = set;
    for (uint32_t way = 1; way < ways; way++)
        if (set[way].count < victim->count)
            victim = &set[way];
    return victim;
}

/* Returns false, having changed nothing, if a counter would overflow. */
static bool add_step(hl_table *table, const hl_key *key, uint64_t step, uint64_t random)
{
    hl_entry *set = set_of(table, key), *entry = find(set, table->ways, key);
    bool keeps_count = entry || table->policy->inherits;
    if (!entry) {
        entry = victim_in(set, table->ways);
        /* Rounding has used the low half of the number, so admission starts on the high half. */
        hl_miss miss = {entry->count, step, random >> 32 | random << 32};
        if (table->policy->admits && !table->policy->admits(&miss))
            return true;
    }
    uint64_t base = keeps_count ? entry->count : 0;
    if (step > table->max_count - base)
        return false;
    *entry = (hl_entry){*key, base + step};
    return true;
}

/* One try. Once the scale has risen, most steps are 0 and cost no look-up. */
static inline bool try_path(hl_table *table, const hl_finished *path, uint64_t *generator)
{
    uint64_t random = *generator;
    *generator = hl_random_next(random);
    uint64_t dither = random & ((UINT64_C(1) << table->scale) - 1);
    uint64_t step = (path->weight + dither) >> table->scale;
    return !step || add_step(table, &path->key, step, random) || table->scale == MAX_SCALE;
}

static void halve(hl_table *table)
{
    for (uint32_t i = 0; i < table->entry_count; i++)
        table->entries[i].count >>= 1;
    table->scale++;
}

size_t hl_table_count(hl_table *table, const hl_finished *paths, size_t count, unsigned *halvings)
{
    uint64_t generator = table->random;
    unsigned scale = table->scale;
    size_t done = 0;
    for (; done < count && table->scale == scale; done++)
        while (!try_path(table, &paths[done], &generator))
            halve(table);
    table->random = generator;
    *halvings = table->scale - scale;
    return done;
}

void hl_table_read(const hl_table *table, hl_detection *detection)
{
    detection->entries = table->entries;
    detection->entry_count = table->entry_count;
    detection->scale = table->scale;
}

void hl_table_free(hl_table *table)
{
    free(table);
}
