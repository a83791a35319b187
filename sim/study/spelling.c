/* Writes and reads configurations through the table of keys. */
#include "sim/study/spelling.h"

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* `from` may be NULL. */
hl_spelling hl_spelling_between(const hl_config *from, const hl_config *to)
{
    hl_spelling out = {""};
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

hl_spelling hl_spelling_of(const hl_config *config)
{
    return hl_spelling_between(NULL, config);
}

hl_status hl_spelling_parse(hl_config *config, const char *text, hl_error *err)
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
