/*
 * Counts paths in counters that never wrap.
 *
 * The scaler turns a path's weight into a step. A hit adds the step to the path's counter; a miss
 * goes to the gate, if there is one, and then to the policy. If a step would overflow its counter,
 * all counters halve, the scale rises by one, and the path tries again. An estimate is count *
 * 2^scale.
 *
 * With 4-bit counters, say A has 15 and B has 6 at scale 0, and A runs again. The counts become 7
 * and 3 at scale 1, which stand for 14 and 6. From then on every other path, on average, adds 1.
 *
 * Ageing halves the counters too, but leaves the scale, and so really forgets.
 *
 * A table that drains never halves, and has no policy. Whatever leaves an entry goes out as a
 * record, for software to add up. The scaler divides by drain_period, and only picks paths: one in
 * 32, say. A path that misses in a full set is ignored unless it is picked. Then it evicts an entry
 * and starts at 32, which stands for the misses ignored, so every path's sum is right on average.
 */
#include "models/detector/table.h"

#include <stdlib.h>
#include <string.h>

#include "common/hot.h"
#include "models/baseline/gate.h"
#include "models/config/storage.h"
#include "models/detector/bulk.h"
#include "models/detector/placement.h"

enum {
    MAX_SCALE = 31,     /* there, a step that would overflow is ignored */
    LEAST_IN_BULK = 64, /* paths; for fewer, finding the picks ahead costs more than it saves */
};

struct hl_table {
    hl_config config;
    const hl_policy *policy;
    const hl_gate *gate;
    const hl_shortener *shortener;
    hl_observer observer;
    uint32_t way_count;
    unsigned index_bits;
    uint64_t max_count, unit;

    hl_scaler scaler;
    hl_scaler picker;      /* with draining: its scale is log2(drain_period) */
    uint32_t turn;         /* with draining: the way that the next path would evict */
    hl_tally *tally;       /* may be NULL */
    uint64_t until_ageing; /* paths */
    hl_gate_counter *gate_counters;
    hl_entry **ways;             /* of the latest look-up */
    hl_key_numbering *numbering; /* may be NULL */
    hl_entry_map map;
    hl_entry entries[];
};

static uint64_t ageing_period(const hl_config *config)
{
    return config->ageing ? config->ageing : UINT64_MAX;
}

hl_status hl_table_create(hl_table **out, const hl_config *config, const hl_shortener *shortener,
                          hl_error *err)
{
    hl_table *table = *out = calloc(1, sizeof *table + config->entries * sizeof(hl_entry));
    if (!table)
        return hl_fail_memory(err);
    uint32_t ways = hl_config_ways(config);
    *table = (hl_table){
        .config = *config,
        .policy = hl_policy_at(config->policy),
        .gate = hl_gate_at(config->gate),
        .shortener = shortener,
        .way_count = ways,
        .index_bits = hl_config_index_bits(config),
        .max_count = hl_low_bits(config->counter_bits),
        .unit = hl_config_unit(config),
        .scaler = {config->weight != HL_WEIGHT_COUNT, .random = hl_random_constant(config->seed)},
        .until_ageing = ageing_period(config),
        .gate_counters = calloc(config->gate ? config->gate_entries : 1, sizeof(hl_gate_counter)),
        .ways = calloc(ways, sizeof(hl_entry *)),
    };
    table->picker = table->scaler;
    /*
     * A draw for each path, even if all weigh 1. With one pick in each block, a loop that misses
     * would wait less than drain_period on average, and so be counted too high.
     */
    table->picker.weighted = true;
    table->picker.scale = hl_bits_for(config->drain_period);
    for (uint32_t i = 0; config->key_bits && i < config->entries; i++)
        table->entries[i].key = hl_cleared_key(config, table->index_bits, i / ways, i % ways);
    if (table->gate_counters && table->ways)
        return HL_OK;
    hl_table_free(table);
    *out = NULL;
    return hl_fail_memory(err);
}

void hl_table_watch(hl_table *table, hl_observer observer)
{
    table->observer = observer;
}

void hl_table_drain_to(hl_table *table, hl_tally *tally)
{
    table->tally = tally;
}

static inline void notify(const hl_table *table, hl_path_event event, const hl_key *key,
                          uint64_t count)
{
    hl_observer_notify(&table->observer, event, key, (count << table->scaler.scale) * table->unit);
}

static inline void notify_of_raise(const hl_table *table, const hl_entry *entry, uint64_t step,
                                   const hl_path_batch *finished, const hl_finished_path *path)
{
    if (table->observer.on_raise)
        table->observer.on_raise(
            table->observer.context,
            &(hl_raise){entry, step, table->scaler.scale, hl_path_batch_ended_at(finished, path)});
}

static inline void notify_of_fall(const hl_table *table, const hl_key *key, uint64_t count)
{
    if (table->observer.on_fall)
        table->observer.on_fall(table->observer.context, key,
                                (count << table->scaler.scale) * table->unit);
}

static inline hl_entry *entry_for(hl_table *table, const hl_key *key, uint32_t way, size_t *set)
{
    if (!way || table->config.hash == HL_HASH_SKEWED)
        *set = hl_key_set(key, table->config.hash, table->index_bits, way);
    return &table->entries[*set * table->way_count + way];
}

/* An entry that has halved to 0 still matches its key. A miss leaves every way in table->ways. */
static inline hl_entry *find(hl_table *table, const hl_key *key)
{
    size_t set = 0;
    for (uint32_t way = 0; way < table->way_count; way++) {
        hl_entry *entry = table->ways[way] = entry_for(table, key, way, &set);
        if (hl_key_equals(&entry->key, key))
            return entry;
    }
    return NULL;
}

static inline hl_entry *find_numbered(hl_table *table, uint32_t number)
{
    hl_entry_place place = table->map.place_of_key.items[number];
    if (place != HL_KEY_ABSENT)
        return &table->entries[place];
    const hl_entry_place *places = &table->map.ways_of_key[(size_t)number * table->way_count];
    for (uint32_t way = 0; way < table->way_count; way++)
        table->ways[way] = &table->entries[places[way]];
    return NULL;
}

static inline hl_choice choose(hl_table *table, const hl_key *key, uint64_t head, uint64_t step,
                               uint64_t random)
{
    hl_entry *const *ways = table->ways;
    hl_miss miss = {ways, table->way_count, ways[0], step, random};
    if (table->gate->pass)
        miss.step = table->gate->pass(table->gate_counters, &table->config, key, head, step);
    if (!miss.step) {
        notify(table, HL_GATED, key, step);
        return (hl_choice){0};
    }
    miss.least = hl_least_of_ways(ways, table->way_count);
    bool may_lower = miss.least->count && table->policy->lowers_counts && table->observer.on_fall;
    hl_choice choice = table->policy->choose(&miss);
    for (uint32_t way = 0; may_lower && way < table->way_count; way++)
        notify_of_fall(table, &ways[way]->key, ways[way]->count);
    return choice;
}

static inline void replace(hl_table *table, hl_entry *entry, const hl_key *key, uint64_t time)
{
    if (entry->count) {
        notify(table, HL_EVICTED, &entry->key, entry->count);
        notify_of_fall(table, &entry->key, 0);
    }
    notify(table, HL_ADMITTED, key, 0);
    entry->key = *key;
    entry->since = time;
}

/* One try. Returns false, with no counter raised, if one would overflow. */
static HL_HOT bool try_path(hl_table *table, const hl_key_numbering *numbering,
                            const hl_path_batch *finished, const hl_finished_path *path,
                            uint64_t step, uint64_t random)
{
    if (!step || step > table->max_count)
        return !step;
    hl_key own;
    const hl_key *key = &own;
    hl_entry *hit;
    uint32_t number = 0;
    if (numbering) {
        number = numbering->numbers.items[path - numbering->paths];
        key = &numbering->keys.items[number];
        hit = find_numbered(table, number);
    } else {
        own = hl_shortener_apply(table->shortener, &path->key, table->config.key_bits);
        hit = find(table, key);
    }
    hl_choice choice =
        hit ? (hl_choice){hit, hit->count, step} : choose(table, key, path->key.head, step, random);
    if (choice.entry && choice.step > table->max_count - choice.base)
        return false;
    notify(table, HL_STEPPED, key, step);
    if (!choice.entry)
        return true;
    if (!hit || !hit->count) {
        replace(table, choice.entry, key,
                numbering ? numbering->ended_at.items[path - numbering->paths]
                          : hl_path_batch_ended_at(finished, path));
        if (numbering)
            hl_entry_map_put(&table->map, number, (size_t)(choice.entry - table->entries));
    }
    choice.entry->count = choice.base + choice.step;
    notify_of_raise(table, choice.entry, choice.step, finished, path);
    if (table->policy->used)
        table->policy->used(choice.entry, table->scaler.tries);
    return true;
}

static void drain(hl_table *table, const hl_entry *record)
{
    notify(table, HL_DRAINED, &record->key, record->count);
    if (table->tally)
        hl_tally_add(table->tally, record);
}

static hl_entry *first_free_way(const hl_table *table)
{
    for (uint32_t way = 0; way < table->way_count; way++)
        if (!table->ways[way]->count)
            return table->ways[way];
    return NULL;
}

static void count_draining(hl_table *table, const hl_path_batch *finished,
                           const hl_finished_path *path)
{
    uint64_t weight = path->weight, unused;
    bool picked = hl_scaler_try(&table->picker, weight, &unused) != 0;
    uint32_t turn = table->turn;
    table->turn = turn + 1 < table->way_count ? turn + 1 : 0;
    if (!weight)
        return;
    hl_key key = hl_shortener_apply(table->shortener, &path->key, table->config.key_bits);
    notify(table, HL_STEPPED, &key, weight);
    if (weight > table->max_count) { /* no entry could hold it */
        hl_entry record = {key, weight, .since = hl_path_batch_ended_at(finished, path)};
        drain(table, &record);
        notify_of_raise(table, &record, weight, finished, path);
        return;
    }

    hl_entry *entry = find(table, &key);
    if (entry && entry->count) {
        if (weight > table->max_count - entry->count) {
            drain(table, entry);
            entry->count = 0;
        }
        entry->count += weight;
        notify_of_raise(table, entry, weight, finished, path);
        return;
    }
    if (!entry && !(entry = first_free_way(table))) {
        if (!picked)
            return;
        entry = table->ways[turn];
        drain(table, entry);
        weight = weight > table->config.drain_period ? weight : table->config.drain_period;
    }
    replace(table, entry, &key, hl_path_batch_ended_at(finished, path));
    entry->count = weight;
    notify_of_raise(table, entry, weight, finished, path);
}

static void halve(hl_table *table, hl_path_event why)
{
    for (hl_entry *entry = table->entries; entry < table->entries + table->config.entries;
         entry++) {
        uint64_t half = entry->count / 2, lost = entry->count - (why == HL_AGED ? half : 2 * half);
        if (lost) {
            notify(table, why, &entry->key, lost);
            notify_of_fall(table, &entry->key, entry->count - lost);
        }
        entry->count = half;
        if (table->policy->halved)
            table->policy->halved(entry);
    }
    if (why == HL_HALVED)
        hl_scaler_rescale(&table->scaler, table->config.seed);
}

/* Tries until the step fits. Returns how many times the counters halved, ageing included. */
static HL_HOT unsigned count_path(hl_table *table, const hl_key_numbering *numbering,
                                  const hl_path_batch *finished, const hl_finished_path *path)
{
    unsigned halvings = 0;
    if (!table->until_ageing) {
        halve(table, HL_AGED);
        halvings++;
        table->until_ageing = ageing_period(&table->config);
    }
    table->until_ageing--;
    for (;; halvings++) {
        uint64_t random, step = hl_scaler_try(&table->scaler, path->weight, &random);
        if (try_path(table, numbering, finished, path, step, random) ||
            table->scaler.scale == MAX_SCALE)
            return halvings;
        halve(table, HL_HALVED);
    }
}

static size_t count_in_bulk(hl_table *table, const hl_finished_path *paths, size_t most)
{
    hl_bulk_table parts = {table->entries, &table->map,      &table->scaler,
                           table->policy,  table->way_count, table->max_count};
    return hl_bulk_count(&parts, table->numbering, (size_t)(paths - table->numbering->paths), most);
}

static HL_HOT size_t count_paths(hl_table *table, const hl_key_numbering *numbering,
                                 const hl_path_batch *finished, unsigned *halvings, bool in_bulk)
{
    const hl_finished_path *path = finished->paths, *end = path + finished->count;
    unsigned halved = 0;
    while (path < end && !halved) {
        size_t left = (size_t)(end - path);
        size_t most = left < table->until_ageing ? left : table->until_ageing;
        size_t done =
            in_bulk ? count_in_bulk(table, path, most) : hl_scaler_skip(&table->scaler, most);
        table->until_ageing -= done;
        path += done;
        if (path < end)
            halved = count_path(table, numbering, finished, path++);
    }
    *halvings = halved;
    return (size_t)(path - finished->paths);
}

static bool can_count_in_bulk(const hl_table *table, size_t paths)
{
    const hl_observer *observer = &table->observer;
    return paths >= LEAST_IN_BULK && table->until_ageing >= LEAST_IN_BULK && table->policy->count &&
           hl_table_counts_by_ones(&table->config) && !observer->on_event && !observer->on_raise &&
           !observer->on_fall;
}

/* Inlining gives each of these calls a specialised loop. */
size_t hl_table_count(hl_table *table, const hl_path_batch *finished, unsigned *halvings)
{
    if (table->config.drain_period) {
        for (size_t i = 0; i < finished->count; i++)
            count_draining(table, finished, &finished->paths[i]);
        *halvings = 0;
        return finished->count;
    }
    if (!table->numbering)
        return count_paths(table, NULL, finished, halvings, false);
    if (can_count_in_bulk(table, finished->count))
        return count_paths(table, table->numbering, finished, halvings, true);
    return count_paths(table, table->numbering, finished, halvings, false);
}

static bool can_use_numbering(const hl_table *table)
{
    return !table->config.drain_period && table->way_count <= HL_NUMBERING_MAX_WAYS &&
           table->config.entries <= HL_NUMBERING_MAX_ENTRIES;
}

double hl_table_searches_saved(const hl_table *table)
{
    return can_use_numbering(table) ? 1 / (double)(hl_scaler_fraction(&table->scaler) + 1) : 0;
}

bool hl_table_use_numbering(hl_table *table, hl_key_numbering *numbering)
{
    table->numbering = can_use_numbering(table) ? numbering : NULL;
    return !table->numbering ||
           hl_entry_map_update(&table->map, numbering, &table->config, table->entries);
}

uint64_t hl_table_highest_count(const hl_table *table)
{
    uint64_t highest = 0;
    for (size_t i = 0; i < table->config.entries; i++)
        highest = table->entries[i].count > highest ? table->entries[i].count : highest;
    return highest;
}

void hl_table_copy(hl_table *to, const hl_table *from)
{
    to->scaler = from->scaler;
    to->until_ageing = from->until_ageing;
    memcpy(to->entries, from->entries, from->config.entries * sizeof(hl_entry));
    if (from->config.gate)
        memcpy(to->gate_counters, from->gate_counters,
               from->config.gate_entries * sizeof(hl_gate_counter));
}

void hl_table_note_drop(const hl_table *table, const hl_finished_path *path)
{
    if (!table->observer.on_event)
        return;
    hl_key key = hl_shortener_apply(table->shortener, &path->key, table->config.key_bits);
    hl_observer_notify(&table->observer, HL_DROPPED, &key, path->weight * table->unit);
}

void hl_table_forget(hl_table *table, size_t place)
{
    table->entries[place].count = 0;
}

void hl_table_read(const hl_table *table, hl_detection *detection)
{
    detection->entries = table->entries;
    detection->entry_count = table->config.entries;
    detection->scale = table->scaler.scale;
    detection->unit = table->unit;
    detection->timed = true;
    detection->drained = (hl_drained){0};
    detection->storage_bits = hl_config_storage(&table->config).total;
}

void hl_table_free(hl_table *table)
{
    if (!table)
        return;
    free(table->gate_counters);
    free(table->ways);
    hl_entry_map_free(&table->map);
    free(table);
}
