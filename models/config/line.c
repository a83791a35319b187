/* Writes and reads configurations through the table of keys. */
#include "models/config/line.h"

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"

static hl_status set_key(hl_config *config, const char *name, const char *value, hl_error *err)
{
    const hl_config_key *key;
    HL_TRY(hl_config_key_find(&key, name, err));
    return hl_config_key_parse(key, value, config, err);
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
        HL_TRY(set_key(config, hl_text_trim(name), hl_text_trim(value), err));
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

hl_config_line hl_config_line_diff(const hl_config *from, const hl_config *to)
{
    hl_config_line out = {""};
    size_t used = 0;
    for (const hl_config_key *key = hl_config_keys; key->name; key++) {
        if (from && hl_config_key_value(key, from) == hl_config_key_value(key, to))
            continue;
        used += (size_t)snprintf(out.text + used, sizeof out.text - used, "%s%s=%s",
                                 used ? "," : "", key->name, hl_config_key_text(key, to).text);
        assert(used < sizeof out.text);
    }
    return out;
}

hl_config_line hl_config_line_of(const hl_config *config)
{
    return hl_config_line_diff(NULL, config);
}

hl_status hl_config_line_parse(hl_config *config, const char *text, hl_error *err)
{
    for (const hl_config_key *key = hl_config_keys; key->name; key++) {
        /* Keys mostly come in the table's order, which saves looking each one up. */
        size_t length = strlen(key->name);
        hl_config_text value;
        bool next = strncmp(text, key->name, length) == 0 && text[length] == '=';
        if (next) {
            text += length + 1;
            length = strcspn(text, ",");
            snprintf(value.text, sizeof value.text, "%.*s", (int)length, text);
            text += length + (text[length] == ',');
        }
        HL_TRY(hl_config_key_parse(key, next ? value.text : key->initial, config, err));
    }
    return *text ? hl_config_assign(config, text, err) : HL_OK;
}
