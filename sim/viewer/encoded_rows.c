/* Dictionary encoding: a sweep's rows differ in few columns, and repeat long texts. */
#include "sim/viewer/encoded_rows.h"

#include <stdlib.h>
#include <string.h>

#include "sim/report/field_table.h"
#include "sim/report/sql_rows.h"
#include "sim/study/user_query.h"

typedef struct encoder {
    json_t *values, *at;
    json_t *indices; /* an object: for a value's text, its index */
    json_t *null_index;
} encoder;

// clang-format off
#define COLUMN(F) \
    F(name,   TEXT, JSON, sqlite3_column_name(statement, i)) \
    F(values, ANY("(string | number | null)[]"), JSON, columns[i].values) \
    F(at,     ANY("number[]"), JSON, columns[i].at)
static HL_FIELDS(column_fields, COLUMN, .name = "EncodedColumn");

#define ROWS(F) \
    F(rows,    COUNT, JSON, rows) \
    F(cut,     FLAG,  JSON, status == HL_OK) /* there are more */ \
    F(columns, LIST(column_fields), JSON, list)
HL_FIELDS(hl_encoded_rows_fields, ROWS, .name = "EncodedRows");
// clang-format on

/* The reference is borrowed. Rows share it, which saves a number for each. */
static json_t *index_of(encoder *c, sqlite3_stmt *row, int number)
{
    json_t *value = hl_json_cell(row, number);
    const char *text = (const char *)sqlite3_column_text(row, number);
    json_t *index = text ? json_object_get(c->indices, text) : c->null_index;
    if (!index) {
        index = hl_json_count(json_array_size(c->values));
        json_array_append(c->values, value);
        if (text)
            json_object_set_new_nocheck(c->indices, text, index);
        else
            c->null_index = index;
    }
    json_decref(value);
    return index;
}

void hl_encoded_append(json_t *at, size_t row, json_t *index)
{
    if (json_integer_value(index) == 0)
        return;
    json_t *zero = json_integer(0);
    while (json_array_size(at) < row)
        json_array_append(at, zero);
    json_decref(zero);
    json_array_append(at, index);
}

/* Frees what `columns` holds. */
static json_t *finish(encoder *columns, sqlite3_stmt *statement)
{
    json_t *list = json_array();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        HL_SET_FIELDS(hl_json_new_row(list), COLUMN);
        json_decref(columns[i].indices);
        json_decref(columns[i].null_index);
    }
    return list;
}

hl_status hl_encoded_rows_read(json_t **out, hl_database *db, sqlite3_stmt *statement,
                               uint64_t limit, hl_error *err)
{
    int count = sqlite3_column_count(statement);
    encoder *columns = calloc((size_t)count, sizeof *columns);
    if (!columns)
        return hl_fail_memory(err);
    for (int i = 0; i < count; i++)
        columns[i] = (encoder){json_array(), json_array(), json_object(), NULL};

    uint64_t rows = 0;
    hl_status status;
    for (; (status = hl_query_step(db, statement, err)) == HL_OK && rows < limit; rows++)
        for (int i = 0; i < count; i++)
            hl_encoded_append(columns[i].at, rows, index_of(&columns[i], statement, i));

    json_t *list = finish(columns, statement);
    free(columns);
    if (status != HL_OK && status != HL_END) {
        json_decref(list);
        return status;
    }
    HL_SET_FIELDS(*out = json_object(), ROWS);
    return HL_OK;
}

const json_t *hl_encoded_column(const json_t *rows, const char *name)
{
    const json_t *columns = json_object_get(rows, "columns");
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const json_t *each = json_array_get(columns, i);
        if (strcmp(json_string_value(json_object_get(each, "name")), name) == 0)
            return each;
    }
    return NULL;
}

size_t hl_encoded_index(const json_t *column, size_t row)
{
    return (size_t)json_integer_value(json_array_get(json_object_get(column, "at"), row));
}

const json_t *hl_encoded_value(const json_t *column, size_t row)
{
    return json_array_get(json_object_get(column, "values"), hl_encoded_index(column, row));
}
