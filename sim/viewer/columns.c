/* Dictionary encoding: a sweep's rows differ in few columns and repeat long texts. */
#include "sim/viewer/columns.h"

#include <stdlib.h>

#include "sim/report/rows.h"
#include "sim/study/user_query.h"

typedef struct column {
    json_t *values, *at;
    json_t *places; /* an object: for a value's text, its place */
    json_t *null_place;
} column;

/* The reference is borrowed. */
static json_t *place_of(column *c, sqlite3_stmt *row, int number)
{
    json_t *value = hl_json_cell(row, number);
    const char *text = (const char *)sqlite3_column_text(row, number);
    json_t *place = text ? json_object_get(c->places, text) : c->null_place;
    if (!place) {
        place = hl_json_count(json_array_size(c->values));
        json_array_append(c->values, value);
        if (text)
            json_object_set_new_nocheck(c->places, text, place);
        else
            c->null_place = place;
    }
    json_decref(value);
    return place;
}

static void add_cell(column *c, sqlite3_stmt *row, int number, uint64_t rows_before, json_t *zero)
{
    json_t *place = place_of(c, row, number);
    if (json_integer_value(place) == 0)
        return;
    while (json_array_size(c->at) < rows_before)
        json_array_append(c->at, zero);
    json_array_append(c->at, place);
}

/* Frees what `columns` holds. */
static json_t *finish(column *columns, sqlite3_stmt *statement)
{
    json_t *list = json_array();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        json_array_append_new(list, json_pack("{so so so}", "name",
                                              hl_json_text(sqlite3_column_name(statement, i)),
                                              "values", columns[i].values, "at", columns[i].at));
        json_decref(columns[i].places);
        json_decref(columns[i].null_place);
    }
    return list;
}

hl_status hl_columns_read(json_t **out, hl_database *db, sqlite3_stmt *statement, uint64_t limit,
                          hl_error *err)
{
    int count = sqlite3_column_count(statement);
    column *columns = calloc((size_t)count, sizeof *columns);
    if (!columns)
        return hl_fail_memory(err);
    for (int i = 0; i < count; i++)
        columns[i] = (column){json_array(), json_array(), json_object(), NULL};

    json_t *zero = json_integer(0);
    uint64_t rows = 0;
    hl_status status;
    for (; (status = hl_query_step(db, statement, err)) == HL_OK && rows < limit; rows++)
        for (int i = 0; i < count; i++)
            add_cell(&columns[i], statement, i, rows, zero);
    json_decref(zero);

    json_t *list = finish(columns, statement);
    free(columns);
    if (status != HL_OK && status != HL_END) {
        json_decref(list);
        return status;
    }
    *out = json_pack("{so sb so}", "rows", hl_json_count(rows), "cut", status == HL_OK, "columns",
                     list);
    return HL_OK;
}
