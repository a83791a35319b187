/*
 * A configuration as one line, "entries=256,ways=4": the form that --set takes and that a database
 * stores.
 */
#ifndef HL_MODELS_CONFIG_LINE_H
#define HL_MODELS_CONFIG_LINE_H

#include "models/config/keys.h"

typedef struct hl_config_line {
    char text[48 * HL_KEY_COUNT];
} hl_config_line;

/*
 * Sets the keys that the line names, in any letter case, and keeps the rest. HL_MISUSE for an
 * unknown key or a value out of range; the keys before that one have then been set.
 */
hl_status hl_config_assign(hl_config *config, const char *assignments, hl_error *err);

/* Like hl_config_assign, but keys that the line lacks, as an old one may, get their defaults. */
hl_status hl_config_line_parse(hl_config *config, const char *text, hl_error *err);

/* Every key, in the order of the table of keys. Equal configurations give equal lines. */
hl_config_line hl_config_line_of(const hl_config *config);

/* The keys of `to` that differ from `from`: "" if none does, and all if `from` is NULL. */
hl_config_line hl_config_line_diff(const hl_config *from, const hl_config *to);

#endif
