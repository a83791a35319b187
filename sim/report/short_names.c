/* Names are known by their keys, which mean the same in every result. */
#include "sim/report/short_names.h"

#include <stdlib.h>
#include <string.h>

#include "traces/symbols/names.h"

bool hl_key_names_function(const char *key)
{
    const char *last_word = strrchr(key, '_');
    return strcmp(key, "label") == 0 || strcmp(last_word ? last_word + 1 : key, "function") == 0;
}

static void replace(json_t *row, const char *key, const char *name, const char *shortened)
{
    const char *text, *found;
    for (size_t done = 0; (text = json_string_value(json_object_get(row, key))) &&
                          (found = strstr(text + done, name));) {
        done = (size_t)(found - text) + strlen(shortened);
        json_t *changed =
            json_sprintf("%.*s%s%s", (int)(found - text), text, shortened, found + strlen(name));
        if (json_object_set_new(row, key, changed) != 0)
            return;
    }
}

/* A finding's sentences may quote a name that only its `values` has. It is then the `parent`. */
static void shorten(json_t *row, json_t *parent, const char *key, const char *name)
{
    static const char *const sentences[] = {"title", "evidence", "advice", "where"};
    char *shortened = strchr(name, '<') ? hl_name_shorten(name) : NULL;
    if (shortened && strcmp(shortened, name) != 0) {
        for (size_t i = 0; i < sizeof sentences / sizeof *sentences; i++) {
            replace(row, sentences[i], name, shortened);
            replace(parent, sentences[i], name, shortened);
        }
        json_object_set_new(row, key, json_string(shortened));
    }
    free(shortened);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void shorten_within(json_t *value, json_t *parent)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        shorten_within(json_array_get(value, i), NULL);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        json_t *member = json_object_iter_value(at);
        if (!json_is_string(member))
            shorten_within(member, value);
        else if (hl_key_names_function(json_object_iter_key(at)))
            shorten(value, parent, json_object_iter_key(at), json_string_value(member));
    }
}

void hl_json_shorten_names(json_t *result)
{
    shorten_within(result, NULL);
}
