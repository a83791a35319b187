/*
 * The table of configuration keys: all that hotloop knows about each, in one row.
 *
 * Files, --set, the help, the database's columns, the RTL's parameters, `explain`, `diagnose` and
 * `tune` are all driven by it. To add a key, add its field to hl_config and its row to keys.c, in
 * the same position, and then use it in the model and the RTL.
 */
#ifndef HL_MODELS_CONFIG_KEYS_H
#define HL_MODELS_CONFIG_KEYS_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "models/config/cause.h"
#include "models/config/config.h"

typedef enum hl_config_type {
    HL_CONFIG_WHOLE,
    HL_CONFIG_THOUSANDTHS,
    HL_CONFIG_FLAG,
    HL_CONFIG_CHOICE,
} hl_config_type;

/* The part of the detector that a key configures, in the order in which a path meets them. */
typedef enum hl_config_part {
    HL_PART_PROCESSOR = 1 << 0, /* not the detector at all: how fast branches arrive */
    HL_PART_LANES = 1 << 1,     /* how many of them the detector takes */
    HL_PART_MEASURE = 1 << 2,   /* which paths count, and what each weighs */
    HL_PART_PATH_KEY = 1 << 3,  /* the widths of a path's head and signature */
    HL_PART_STACK = 1 << 4,
    HL_PART_SAMPLER = 1 << 5,
    HL_PART_SHORTENER = 1 << 6,
    HL_PART_FILTER = 1 << 7,
    HL_PART_QUEUE = 1 << 8,
    HL_PART_GATE = 1 << 9,
    HL_PART_TABLE = 1 << 10,
    HL_PART_LBR = 1 << 11, /* a rival to all those from the lanes on */
} hl_config_part;

/* The changes to a key that `explain` simulates, and the loss that they are meant to reduce. */
typedef struct hl_key_remedy {
    hl_cause cause;
    uint32_t times, plus;  /* try value * times + plus, unless times or the value is 0 */
    uint32_t over;         /* and divide that by this, unless it is 0 */
    const char *values[4]; /* and try each of these, up to the first NULL */
    bool (*can_help)(const hl_config *config); /* NULL if the changes are always worth a try */
} hl_key_remedy;

/* How `tune` varies a key. It tries every value of a choice, which needs only an `order`. */
typedef struct hl_key_tuning {
    unsigned order;     /* from 1: when its changes are combined with others'; 0 if not varied */
    unsigned reach;     /* steps to try below the present value; half as many are tried above */
    uint32_t steps[20]; /* the values worth trying: ascending, up to the first 0 */
} hl_key_tuning;

typedef struct hl_config_key {
    const char *name;
    const char *parameter; /* of the RTL's top module; NULL if the RTL has no such key */
    size_t offset;         /* in hl_config */
    hl_config_part part;
    hl_config_type type;
    uint32_t least, most;                  /* of a number */
    const char *(*choice)(uint32_t value); /* the name of a choice; NULL past the last */
    const char *initial;                   /* the default, as a user would write it */
    const char *help;

    bool (*has_effect)(const hl_config *config); /* NULL if it always has */
    bool (*rtl_has_value)(uint32_t value);       /* NULL if `parameter` takes every value */
    hl_key_remedy remedy;                        /* zeroed if it remedies nothing */
    hl_key_tuning tuning;
} hl_config_key;

/* Has HL_KEY_COUNT rows in the order of hl_config's fields, and then one that has no name. */
extern const hl_config_key hl_config_keys[];

/* The key's field in `config`. */
static inline uint32_t hl_config_key_value(const hl_config_key *key, const hl_config *config)
{
    uint32_t value;
    memcpy(&value, (const char *)config + key->offset, sizeof value);
    return value;
}

/* Sets the key's field, without checking that the value is in its range. */
static inline void hl_config_key_store(const hl_config_key *key, hl_config *config, uint32_t value)
{
    memcpy((char *)config + key->offset, &value, sizeof value);
}

/* False if the other keys turn off what it configures, as filter_entries=0 does filter_bits. */
bool hl_config_key_has_effect(const hl_config_key *key, const hl_config *config);

/* Whether a change to this key can reduce a loss. If so, key->remedy.cause says which. */
static inline bool hl_config_key_is_remedy(const hl_config_key *key)
{
    return key->remedy.times || key->remedy.values[0];
}

/* Whether the RTL can do what this key asks for in `config`. */
bool hl_config_key_is_in_rtl(const hl_config_key *key, const hl_config *config);

/* Whether both send the same paths to the queue at the same times, and so can share a front end. */
bool hl_config_same_front_end(const hl_config *a, const hl_config *b);

/* Whether both weigh and key the exact paths alike, and so are scored against the same hl_truth. */
bool hl_config_same_truth(const hl_config *a, const hl_config *b);

typedef struct hl_config_text {
    char text[96];
} hl_config_text;

/* Ignores letter case, and takes '-' for '_'. HL_MISUSE, naming the nearest key, if none matches.
 */
hl_status hl_config_key_find(const hl_config_key **out, const char *name, hl_error *err);

/* Sets the key's field from text. HL_MISUSE, with the field unchanged, if that is out of range. */
hl_status hl_config_key_parse(const hl_config_key *key, const char *text, hl_config *config,
                              hl_error *err);

/* The key's value in `config`, as text that hl_config_key_parse reads back. */
hl_config_text hl_config_key_text(const hl_config_key *key, const hl_config *config);

/* The values that the key accepts, for a message: "1 to 64", or "count or instructions". */
hl_config_text hl_config_key_range(const hl_config_key *key);

#endif
