/* Turns C's values into JSON's. */
#include "sim/report/values.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/utf8.h"

json_t *hl_json_text(const char *text)
{
    char *valid = text ? hl_utf8_repair(text) : NULL;
    json_t *value = valid ? json_string_nocheck(valid) : json_null();
    free(valid);
    return value;
}

json_t *hl_json_owned_text(char *text)
{
    json_t *value = hl_json_text(text);
    free(text);
    return value;
}

json_t *hl_json_count(uint64_t count)
{
    return count <= INT64_MAX ? json_integer((json_int_t)count) : json_real((double)count);
}

json_t *hl_json_address(uint64_t address)
{
    return json_sprintf("0x%" PRIx64, address);
}

json_t *hl_json_id(uint64_t id)
{
    return json_sprintf("%016" PRIx64, id);
}

json_t *hl_json_flag(bool flag)
{
    return json_boolean(flag);
}

json_t *hl_json_real(double real)
{
    return isfinite(real) ? json_real(real) : json_null();
}

json_t *hl_json_share(uint64_t part, uint64_t whole)
{
    return json_real(whole ? (double)part / (double)whole : 0);
}

json_t *hl_json_new_row(json_t *rows)
{
    json_t *row = json_object();
    json_array_append_new(rows, row);
    return row;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void gather(json_t *all, const json_t *from, const char *path)
{
    for (size_t i = 0; i < json_array_size(from); i++)
        gather(all, json_array_get(from, i), path);
    size_t length = strcspn(path, ".");
    json_t *member = json_object_getn(from, path, length);
    if (path[length])
        gather(all, member, path + length + 1);
    else
        json_array_extend(all, member);
}

json_t *hl_json_flatten(const json_t *from, const char *path)
{
    json_t *all = json_array();
    gather(all, from, path);
    return all;
}
