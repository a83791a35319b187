/* Presets, assignments, the rules between keys, and what a configuration costs. */
#include "models/config/config.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/array.h"
#include "common/text.h"
#include "models/config/keys.h"

/* Each preset is what it changes in the defaults. */
static const struct {
    const char *name, *changes;
} presets[] = {
    {"tiny", "entries=128, ways=2, address_bits=18, signature_bits=12, counter_bits=12,"
             "stack_depth=8, return_bits=8, queue_depth=32"},
    {"default", NULL},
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
    return hl_misuse(err, "the preset must be tiny, default or large, not '%.100s'", name);
}

hl_status hl_config_set(hl_config *config, const char *name, const char *value, hl_error *err)
{
    const hl_config_key *key;
    HL_TRY(hl_config_key_find(&key, name, err));
    return hl_config_key_parse(key, value, config, err);
}

static char *trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (size_t length = strlen(text); length && isspace((unsigned char)text[length - 1]);)
        text[--length] = '\0';
    return text;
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
        HL_TRY(hl_config_set(config, trim(name), trim(value), err));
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

hl_status hl_config_check(const hl_config *config, hl_error *err)
{
    uint32_t entries = config->entries, ways = config->ways, sets = hl_config_sets(config);
    if (!sets)
        return hl_misuse(err, "ways=%u is more than entries=%u", ways, entries);
    uint32_t fewer = ways << (31 - __builtin_clz(sets));
    if (entries != fewer)
        return hl_misuse(err, "entries=%u is not ways=%u times a power of two, as %u and %u are",
                         entries, ways, fewer, 2 * fewer);
    if (hl_config_index_bits(config) > config->address_bits)
        return hl_misuse(err, "address_bits=%u is too few to index %u sets; that takes %u",
                         config->address_bits, sets, hl_config_index_bits(config));
    return HL_OK;
}

unsigned hl_config_weight_bits(const hl_config *config)
{
    if (config->weight == HL_WEIGHT_COUNT)
        return 0;
    return config->counter_bits > 32 ? config->counter_bits : 32;
}

hl_storage hl_config_storage(const hl_config *config)
{
    uint64_t key = config->address_bits + config->signature_bits + 1; /* the mark "folded" */
    uint64_t path = key + hl_config_weight_bits(config);
    /* An entry's set stands for some bits of its key, and a count of 0 marks it as free. */
    uint64_t entry = key - hl_config_index_bits(config) + config->counter_bits;
    uint64_t frame = path + config->return_bits + 2; /* "a path is open" and "is a trap's" */
    hl_storage storage = {
        .table = config->entries * entry,
        .stack = config->stack_depth * frame,
        .queue = config->queue_depth * path,
    };
    storage.total = storage.table + storage.stack + storage.queue;
    return storage;
}
