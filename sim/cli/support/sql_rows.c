/* Fits columns that are known only at run time to sim/cli/support/table.h. */
#include "sim/cli/support/sql_rows.h"

#include <stdlib.h>
#include <string.h>

#include "models/config/keys.h"
#include "sim/report/sql_rows.h"

enum {
    MAX_TABLE_COLUMNS = 16
};

static const char *name_at(const json_t *names, size_t i)
{
    return json_string_value(json_array_get(names, i));
}

static bool has_name(const json_t *names, const char *name)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (strcmp(name_at(names, i), name) == 0)
            return true;
    return false;
}

void cli_rows_add_name(json_t *names, const char *name)
{
    if (!has_name(names, name))
        json_array_append_new(names, json_string(name));
}

void cli_rows_add_drain_rate(json_t *names, const json_t *rows)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i), *rate = json_object_get(row, "drain_rate");
        if (json_number_value(rate) > 0)
            cli_rows_add_name(names, "drain_rate");
        if (json_is_real(rate))
            json_object_set_new(row, "drain_rate", json_integer((json_int_t)json_real_value(rate)));
    }
}

json_t *cli_rows_names(sqlite3_stmt *statement)
{
    json_t *names = json_array();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        const char *given = sqlite3_column_name(statement, i);
        json_t *plain = hl_json_text(given ? given : ""), *name = json_incref(plain);
        for (int copy = 2; has_name(names, json_string_value(name)); copy++) {
            json_decref(name);
            name = json_sprintf("%s:%d", json_string_value(plain), copy);
        }
        json_array_append_new(names, name);
        json_decref(plain);
    }
    return names;
}

json_t *cli_rows_object(sqlite3_stmt *statement, const json_t *names)
{
    json_t *object = json_object();
    for (size_t i = 0; i < json_array_size(names); i++)
        json_object_set_new(object, name_at(names, i), hl_json_cell(statement, (int)i));
    return object;
}

static void make_boolean(json_t *object, const char *name)
{
    const json_t *value = json_object_get(object, name);
    if (json_is_integer(value))
        json_object_set_new(object, name, json_boolean(json_integer_value(value)));
}

hl_status cli_rows_take(void *array, sqlite3_stmt *row, hl_error *err)
{
    HL_TRY(hl_json_take_row(array, row, err));
    json_t *object = json_array_get(array, json_array_size(array) - 1);
    make_boolean(object, "complete");
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        if (key->type == HL_CONFIG_FLAG)
            make_boolean(object, key->name);
    return HL_OK;
}

bool cli_rows_are_complete(const json_t *rows)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (json_is_false(json_object_get(json_array_get(rows, i), "complete")))
            return false;
    return true;
}

void cli_rows_print_flaw(const json_t *rows)
{
    if (!cli_rows_are_complete(rows))
        puts("From an incomplete trace.");
}

json_t *cli_rows_columns(const json_t *rows)
{
    json_t *names = json_array(), *first = json_array_get(rows, 0);
    for (void *at = json_object_iter(first); at; at = json_object_iter_next(first, at))
        json_array_append_new(names, json_string(json_object_iter_key(at)));
    return names;
}

static void add_if_varied(json_t *names, const json_t *rows, const char *name)
{
    const json_t *first = json_object_get(json_array_get(rows, 0), name);
    for (size_t i = 1; first && i < json_array_size(rows); i++) {
        if (!json_equal(first, json_object_get(json_array_get(rows, i), name))) {
            cli_rows_add_name(names, name);
            return;
        }
    }
}

void cli_rows_add_varied(json_t *names, const json_t *rows)
{
    add_if_varied(names, rows, "variant");
    add_if_varied(names, rows, "engine");
    add_if_varied(names, rows, "setup");
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        add_if_varied(names, rows, key->name);
}

static hl_field_type type_of(const json_t *rows, const char *name)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *value = json_object_get(json_array_get(rows, i), name);
        if (value && !json_is_null(value))
            return json_is_integer(value) ? HL_FIELD_COUNT
                   : json_is_real(value)  ? HL_FIELD_REAL
                                          : HL_FIELD_TEXT;
    }
    return HL_FIELD_TEXT;
}

static void print_records(const json_t *rows, const json_t *names)
{
    for (size_t row = 0; row < json_array_size(rows); row++) {
        char heading[32];
        snprintf(heading, sizeof heading, "row %zu", row + 1);
        json_t *fields = json_array();
        for (size_t i = 0; i < json_array_size(names); i++)
            json_array_append_new(
                fields, json_pack("{sO sO?}", "name", json_array_get(names, i), "value",
                                  json_object_get(json_array_get(rows, row), name_at(names, i))));
        fputs(row ? "\n" : "", stdout);
        cli_print_table(
            fields,
            (hl_column[]){{"name", heading, HL_FIELD_TEXT}, {"value", "", HL_FIELD_TEXT}, {0}});
        json_decref(fields);
    }
}

hl_status cli_rows_print(const json_t *rows, const json_t *names, cli_format format, hl_error *err)
{
    size_t count = json_array_size(names);
    hl_column *columns = calloc(count + 1, sizeof *columns);
    if (!columns)
        return hl_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        columns[i] = (hl_column){name_at(names, i), NULL, type_of(rows, name_at(names, i))};
    if (format == CLI_CSV)
        cli_print_csv(rows, columns);
    else if (count > MAX_TABLE_COLUMNS)
        print_records(rows, names);
    else if (count)
        cli_print_table(rows, columns);
    free(columns);
    return HL_OK;
}
