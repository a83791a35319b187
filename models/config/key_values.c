/* The half of keys.h that deals with text: finds keys by name, and parses and prints values. */
#include "models/config/keys.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "common/array.h"
#include "common/text.h"

static int plain(char letter)
{
    return letter == '-' ? '_' : tolower((unsigned char)letter);
}

/* Keys have underscores, and options and policies have hyphens; people mix them up. */
static bool same_word(const char *a, const char *b)
{
    for (; plain(*a) == plain(*b); a++, b++)
        if (!*a)
            return true;
    return false;
}

hl_status hl_config_key_find(const hl_config_key **out, const char *name, hl_error *err)
{
    hl_suggestion suggestion = {.word = name};
    for (const hl_config_key *key = hl_config_keys; key->name; key++) {
        if (same_word(key->name, name)) {
            *out = key;
            return HL_OK;
        }
        hl_suggestion_offer(&suggestion, key->name);
    }
    hl_suggestion_refuse(&suggestion, "key", err);
    return HL_MISUSE;
}

static bool parse_thousandths(const char *text, uint64_t *out)
{
    size_t digits = 0;
    uint64_t worth = 0; /* of the previous digit after the point; 0 before it */
    for (*out = 0; *text && *out <= UINT32_MAX; text++) {
        if (*text == '.' && !worth) {
            worth = HL_IPC_UNIT;
            continue;
        }
        if (!isdigit((unsigned char)*text) || (worth == 1 && *text != '0'))
            return false;
        uint64_t digit = (uint64_t)(*text - '0');
        worth = worth > 1 ? worth / 10 : worth;
        *out = worth ? *out + digit * worth : *out * 10 + digit * HL_IPC_UNIT;
        digits++;
    }
    return digits > 0;
}

static bool parse_flag(const char *text, uint64_t *out)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < HL_LENGTH(words); i++) {
        *out = i % 2;
        if (same_word(words[i], text))
            return true;
    }
    return false;
}

static bool parse_choice(const hl_config_key *key, const char *text, uint64_t *out)
{
    for (*out = 0; key->choice((uint32_t)*out); ++*out)
        if (same_word(key->choice((uint32_t)*out), text))
            return true;
    return false;
}

static bool parse(const hl_config_key *key, const char *text, uint64_t *out)
{
    if (key->type == HL_CONFIG_FLAG)
        return parse_flag(text, out);
    if (key->type == HL_CONFIG_CHOICE)
        return parse_choice(key, text, out);
    bool parsed =
        key->type == HL_CONFIG_WHOLE ? hl_text_count(text, out) : parse_thousandths(text, out);
    return parsed && *out >= key->least && *out <= key->most;
}

hl_status hl_config_key_parse(const hl_config_key *key, const char *text, hl_config *config,
                              hl_error *err)
{
    uint64_t value;
    if (!parse(key, text, &value))
        return hl_misuse(err, "%s must be %s%s%s, not '%.100s'", key->name,
                         key->type == HL_CONFIG_WHOLE ? "a whole number from " : "",
                         hl_config_key_range(key).text,
                         key->type == HL_CONFIG_THOUSANDTHS ? " in steps of 0.001" : "", text);
    hl_config_key_store(key, config, (uint32_t)value);
    return HL_OK;
}

static hl_config_text show(const hl_config_key *key, uint32_t value)
{
    hl_config_text out;
    if (key->type == HL_CONFIG_WHOLE)
        snprintf(out.text, sizeof out.text, "%u", value);
    else if (key->type == HL_CONFIG_THOUSANDTHS)
        snprintf(out.text, sizeof out.text, "%g", (double)value / HL_IPC_UNIT);
    else if (key->type == HL_CONFIG_FLAG)
        snprintf(out.text, sizeof out.text, "%s", value ? "true" : "false");
    else
        snprintf(out.text, sizeof out.text, "%s", key->choice(value));
    return out;
}

hl_config_text hl_config_key_text(const hl_config_key *key, const hl_config *config)
{
    return show(key, hl_config_key_value(key, config));
}

static void append(hl_config_text *out, const char *separator, const char *word)
{
    size_t used = strlen(out->text);
    snprintf(out->text + used, sizeof out->text - used, "%s%.32s", separator, word);
}

hl_config_text hl_config_key_range(const hl_config_key *key)
{
    if (key->type == HL_CONFIG_FLAG)
        return (hl_config_text){"true or false"};
    hl_config_text out = show(key, key->least);
    if (key->type != HL_CONFIG_CHOICE)
        append(&out, " to ", show(key, key->most).text);
    else
        for (uint32_t value = 1; key->choice(value); value++)
            append(&out, key->choice(value + 1) ? ", " : " or ", key->choice(value));
    return out;
}
