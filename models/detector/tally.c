/*
 * Keys stand in the order of their first records, and then in that of the table. So engines that
 * agree record for record give the same sum, down to how ties are ranked.
 */
#include "models/detector/tally.h"

#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "models/detector/record.h"

struct hl_tally {
    hl_config config;
    HL_ARRAY(hl_entry) sums; /* of the records alone; `since` is the first one's */
    hl_index index;
    HL_ARRAY(hl_entry) with_table; /* always has room for a read, which so cannot fail */
    uint64_t records, digest;
    bool out_of_memory;
};

hl_status hl_tally_create(hl_tally **out, const hl_config *config, hl_error *err)
{
    *out = NULL;
    if (!hl_config_is_summed(config))
        return HL_OK;
    hl_tally *tally = *out = calloc(1, sizeof *tally);
    if (!tally || !hl_array_reserve(&tally->with_table, config->entries))
        return hl_fail_memory(err);
    tally->config = *config;
    return HL_OK;
}

static bool find(const hl_tally *tally, const hl_key *key, uint32_t *place)
{
    for (hl_probe probe = hl_index_probe(&tally->index, hl_key_hash(key));
         hl_probe_next(&probe, place);)
        if (hl_key_equals(&tally->sums.items[*place].key, key))
            return true;
    return false;
}

void hl_tally_add(hl_tally *tally, const hl_entry *record)
{
    uint64_t hash = hl_key_hash(&record->key);
    tally->records++;
    tally->digest = hl_hash(hl_hash(tally->digest, hash), record->count);
    uint32_t place;
    if (find(tally, &record->key, &place))
        tally->sums.items[place].count += record->count;
    else if (!hl_array_reserve(&tally->with_table, tally->sums.count + 1 + tally->config.entries) ||
             !hl_array_push(&tally->sums, *record) ||
             !hl_index_add(&tally->index, hash, tally->sums.count - 1))
        tally->out_of_memory = true;
}

hl_status hl_tally_add_words(hl_tally *tally, const uint32_t *words, size_t count, hl_error *err)
{
    for (; count; count--, words += hl_record_words(&tally->config)) {
        hl_entry record;
        if (!hl_record_unpack(&record, words, &tally->config))
            return hl_fail(err, "not a record that this block can make");
        hl_tally_add(tally, &record);
    }
    return hl_tally_check(tally, err);
}

hl_status hl_tally_check(const hl_tally *tally, hl_error *err)
{
    return tally && tally->out_of_memory ? hl_fail_memory(err) : HL_OK;
}

static uint64_t words_for(unsigned bits)
{
    return (bits + 31) / 32;
}

/* The driver reads ENTRY_INFO for every entry, and as many words of the rest as are in use. */
static uint64_t read_out_words(const hl_config *config)
{
    unsigned head = config->key_bits ? config->key_bits : config->address_bits;
    return config->entries * (1 + words_for(head) + words_for(config->signature_bits) +
                              words_for(config->counter_bits));
}

void hl_tally_sum(hl_tally *tally, hl_detection *detection)
{
    hl_entry *sums = tally->with_table.items;
    size_t count = tally->sums.count;
    if (count)
        memcpy(sums, tally->sums.items, count * sizeof *sums);
    for (size_t i = 0; i < detection->entry_count; i++) {
        const hl_entry *entry = &detection->entries[i];
        uint32_t place;
        if (entry->count && find(tally, &entry->key, &place))
            sums[place].count += entry->count;
        else if (entry->count)
            sums[count++] = *entry;
    }
    detection->drained.table = detection->entries;
    detection->drained.table_size = detection->entry_count;
    detection->drained.records = tally->records;
    detection->drained.digest = tally->digest;
    detection->entries = sums;
    detection->entry_count = count;
}

void hl_tally_read(hl_tally *tally, hl_detection *detection)
{
    if (!tally)
        return;
    hl_tally_sum(tally, detection);
    hl_drained *drained = &detection->drained;
    drained->streamed_bytes = tally->records * hl_record_words(&tally->config) * sizeof(uint32_t);
    drained->bytes = drained->streamed_bytes + read_out_words(&tally->config) * sizeof(uint32_t);
}

void hl_tally_free(hl_tally *tally)
{
    if (!tally)
        return;
    free(tally->sums.items);
    free(tally->with_table.items);
    hl_index_free(&tally->index);
    free(tally);
}
