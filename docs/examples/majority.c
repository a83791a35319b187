/*
 * A detector of your own: a direct-mapped table in which each entry holds a majority vote.
 *
 *     cc -O2 -shared -fPIC -Ibuild/include docs/examples/majority.c -o majority.so
 *     hotloop detect gzip.hlt --model ./majority.so --set entries=512
 */
#include <hotloop/model.h>
#include <stdlib.h>
#include <string.h>

struct table {
    size_t size;
    struct hotloop_entry entries[];
};

static void *create(const struct hotloop_config *config, uint64_t *bits)
{
    size_t size = config->get(config, "entries");
    uint64_t key = config->get(config, "address_bits") + config->get(config, "signature_bits") + 1;
    *bits = size * (key + 64);
    struct table *table = calloc(1, sizeof *table + size * sizeof *table->entries);
    if (table)
        table->size = size;
    return table;
}

static void count(void *detector, const struct hotloop_path *paths, size_t length)
{
    struct table *table = detector;
    for (const struct hotloop_path *path = paths; path < paths + length; path++) {
        uint64_t hash = (path->key.head << 20 ^ path->key.signature) * 0x9e3779b97f4a7c15U;
        struct hotloop_entry *entry = &table->entries[(hash >> 32) % table->size];
        if (memcmp(&entry->key, &path->key, sizeof path->key) == 0)
            entry->estimate += path->weight;
        else if (entry->estimate >= path->weight)
            entry->estimate -= path->weight;
        else
            *entry = (struct hotloop_entry){path->key, path->weight - entry->estimate, path->time};
    }
}

static void copy_out(const void *detector, struct hotloop_entry *entries, size_t room)
{
    const struct table *table = detector;
    memcpy(entries, table->entries, (room < table->size ? room : table->size) * sizeof *entries);
}

const struct hotloop_model hotloop_model = {
    HOTLOOP_MODEL_VERSION, "majority", create, count, copy_out, free,
};
