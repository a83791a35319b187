/* Lists and ranges. Every value, and each end of a range, is read as --set would read it. */
#include "sim/study/axis.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "common/ini.h"
#include "common/text.h"
#include "models/config/line.h"

char *hl_axis_next_item(char **rest)
{
    char *item = strsep(rest, ",");
    return item ? hl_ini_unquote(item) : NULL;
}

hl_status hl_axis_assign(hl_config *config, bool named[HL_KEY_COUNT], const char *assignments,
                         hl_error *err)
{
    /* Two configurations that differ in every key come to agree in those that are named. */
    hl_config zeros = {0}, ones;
    memset(&ones, 0xff, sizeof ones);
    HL_TRY(hl_config_assign(&zeros, assignments, err));
    HL_TRY(hl_config_assign(&ones, assignments, err));
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        named[key - hl_config_keys] |=
            hl_config_key_value(key, &zeros) == hl_config_key_value(key, &ones);
    return hl_config_assign(config, assignments, err);
}

static hl_status read_value(uint64_t *out, const hl_config_key *key, char *text, hl_error *err)
{
    hl_config config;
    HL_TRY(hl_config_key_parse(key, hl_text_trim(text), &config, err));
    *out = hl_config_key_value(key, &config);
    return HL_OK;
}

static hl_status add(hl_axis *axis, const hl_config_key *key, uint64_t value, hl_error *err)
{
    if (axis->count == HL_MAX_POINTS)
        return hl_misuse(err, "%s has more than %d values, the most points that a sweep can have",
                         key->name, HL_MAX_POINTS);
    return hl_array_push(axis, (uint32_t)value) ? HL_OK : hl_fail_memory(err);
}

typedef struct stride {
    uint64_t factor, step;
} stride;

static hl_status read_stride(stride *by, const hl_config_key *key, char *text, hl_error *err)
{
    hl_config_key any_step = *key;
    any_step.least = 1;
    *by = (stride){.factor = 1};
    if (tolower((unsigned char)*text) != 'x'
            ? read_value(&by->step, &any_step, text, err) == HL_OK
            : hl_text_count(text + 1, &by->factor) && by->factor > 1 && by->factor <= UINT32_MAX)
        return HL_OK;
    return hl_misuse(err,
                     "%s: a range goes up by a step, as in 8..32:4, or by a factor, as in "
                     "8..32:x2; not by '%.100s'",
                     key->name, text);
}

static hl_status add_range(hl_axis *axis, const hl_config_key *key, char *first, char *rest,
                           hl_error *err)
{
    if (key->type == HL_CONFIG_CHOICE || key->type == HL_CONFIG_FLAG)
        return hl_misuse(err, "%s takes a list of %s, not a range", key->name,
                         hl_config_key_range(key).text);
    char *last = strsep(&rest, ":"), one[] = "1";
    uint64_t from, to;
    stride by;
    HL_TRY(read_value(&from, key, first, err));
    HL_TRY(read_value(&to, key, last, err));
    HL_TRY(read_stride(&by, key, rest ? hl_text_trim(rest) : one, err));
    if (from > to)
        return hl_misuse(err, "%s: a range goes from its least value to its greatest", key->name);
    if (!from && !by.step)
        return hl_misuse(err, "%s: multiplying gets nowhere from 0; write 0,1..", key->name);
    for (uint64_t value = from; value <= to; value = value * by.factor + by.step)
        HL_TRY(add(axis, key, value, err));
    return HL_OK;
}

static hl_status add_items(hl_axis *axis, const hl_config_key *key, char *rest, hl_error *err)
{
    for (char *item; (item = hl_axis_next_item(&rest));) {
        char *dots = strstr(item, "..");
        uint64_t value;
        if (dots) {
            *dots = '\0';
            HL_TRY(add_range(axis, key, item, dots + 2, err));
        } else if (item[0] == '0' && isdigit((unsigned char)item[1]) && axis->count) {
            return hl_misuse(err, "%s: commas part values, so write 1024 rather than 1,024",
                             key->name);
        } else {
            HL_TRY(read_value(&value, key, item, err));
            HL_TRY(add(axis, key, value, err));
        }
    }
    return HL_OK;
}

hl_status hl_axis_parse(hl_axis *axis, const hl_config_key *key, const char *text, hl_error *err)
{
    char *copy = strdup(text);
    if (!copy)
        return hl_fail_memory(err);
    hl_status status = add_items(axis, key, hl_ini_unquote(copy), err);
    free(copy);
    return status;
}
