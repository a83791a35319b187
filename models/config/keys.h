/* The table of configuration keys, and their values as text. */
#ifndef HL_MODELS_CONFIG_KEYS_H
#define HL_MODELS_CONFIG_KEYS_H

#include <stddef.h>

#include "models/config/config.h"

typedef enum hl_config_type {
    HL_CONFIG_WHOLE,
    HL_CONFIG_THOUSANDTHS,
    HL_CONFIG_FLAG,
    HL_CONFIG_CHOICE,
} hl_config_type;

typedef struct hl_config_key {
    const char *name;
    const char *parameter; /* of the RTL's top module; NULL if the key is not the hardware's */
    size_t offset;         /* in hl_config */
    hl_config_type type;
    uint32_t least, most;                  /* of a number */
    const char *(*choice)(uint32_t value); /* the name of a choice; NULL past the last */
    const char *initial;                   /* the default, as a user would write it */
    const char *help;
} hl_config_key;

/* Ends with a key that has no name. */
extern const hl_config_key hl_config_keys[];

typedef struct hl_config_text {
    char text[96];
} hl_config_text;

/* Suggests the nearest key if there is no such one. */
hl_status hl_config_key_find(const hl_config_key **out, const char *name, hl_error *err);

hl_status hl_config_key_parse(const hl_config_key *key, const char *text, hl_config *config,
                              hl_error *err);

/* The value must be in the key's range. */
void hl_config_key_store(const hl_config_key *key, hl_config *config, uint32_t value);

uint32_t hl_config_key_value(const hl_config_key *key, const hl_config *config);

/* The value as hl_config_key_parse reads it. */
hl_config_text hl_config_key_text(const hl_config_key *key, const hl_config *config);

/* "1 to 64", or "count or instructions". */
hl_config_text hl_config_key_range(const hl_config_key *key);

#endif
