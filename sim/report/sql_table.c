/* Rows go in by the columns that the file has, so one that a later release widened still fits. */
#include "sim/report/sql_table.h"

#include <stdlib.h>
#include <string.h>

static const char *type_of(const hl_column *column)
{
    if (column->type == HL_FIELD_FLAG || column->type == HL_FIELD_COUNT)
        return "INTEGER";
    return column->type > HL_FIELD_COUNT ? "REAL" : "TEXT";
}

static hl_status make(hl_database *db, const hl_sql_table *table, const hl_column *columns,
                      hl_error *err)
{
    sqlite3_str *list = sqlite3_str_new(db->sql);
    sqlite3_str_appendall(list, table->owner);
    for (const hl_column *column = columns; column->key; column++) {
        const char *constraint = hl_fields_find(table->fields, column->key)->sql;
        sqlite3_str_appendf(list, ",\n  \"%w\" %s%s", column->key, type_of(column),
                            constraint ? constraint : "");
    }
    if (table->constraints)
        sqlite3_str_appendf(list, ",\n  %s", table->constraints);
    char *text = sqlite3_str_finish(list);
    hl_status status = text ? hl_database_run(db, err, "CREATE TABLE main.%s (%s)%s", table->name,
                                              text, table->without_rowid ? " WITHOUT ROWID" : "")
                            : hl_fail_memory(err);
    sqlite3_free(text);
    return status;
}

/* With no column, whether the table exists. */
static bool has(hl_database *db, const char *table, const char *column)
{
    return sqlite3_table_column_metadata(db->sql, "main", table, column, NULL, NULL, NULL, NULL,
                                         NULL) == SQLITE_OK;
}

hl_status hl_sql_table_create(hl_database *db, const hl_sql_table *table, hl_error *err)
{
    hl_columns columns;
    hl_fields_columns(&columns, table->fields, HL_IN_SQL, 0, table->layout);
    if (!has(db, table->name, NULL))
        return make(db, table, columns.items, err);
    for (const hl_column *column = columns.items; column->key; column++)
        if (!has(db, table->name, column->key))
            HL_TRY(hl_database_run(db, err, "ALTER TABLE main.%s ADD \"%w\" %s", table->name,
                                   column->key, type_of(column)));
    return HL_OK;
}

static int bind_value(sqlite3_stmt *insert, int place, const json_t *value)
{
    if (!value || json_is_null(value))
        return sqlite3_bind_null(insert, place);
    if (json_is_string(value))
        return sqlite3_bind_text(insert, place, json_string_value(value), -1, SQLITE_STATIC);
    if (json_is_real(value))
        return sqlite3_bind_double(insert, place, json_real_value(value));
    if (json_is_integer(value) || json_is_boolean(value))
        return sqlite3_bind_int64(insert, place, json_integer_value(value) + json_is_true(value));
    return sqlite3_bind_text(insert, place, json_dumps(value, JSON_COMPACT), -1, free);
}

/* Its parameters are named after the columns, so it skips a user's column with an odd name. */
static hl_status prepare_insert(hl_database *db, const char *table, sqlite3_stmt **insert,
                                hl_error *err)
{
    char *values;
    hl_status status = hl_database_text(
        db, &values, err,
        "SELECT printf('(%%s) VALUES (%%s)', group_concat(printf('\"%%w\"', name)),"
        " group_concat(':' || name)) FROM pragma_table_info(%Q, 'main')"
        " WHERE name NOT GLOB '*[^a-z0-9_]*'",
        table);
    if (status == HL_OK)
        status = hl_database_prepare(db, insert, err, "INSERT INTO main.%s %s", table, values);
    free(values);
    return status;
}

static bool insert_row(sqlite3_stmt *insert, const json_t *row, const json_t *shared)
{
    for (int place = 1; place <= sqlite3_bind_parameter_count(insert); place++) {
        const char *column = sqlite3_bind_parameter_name(insert, place) + strlen(":");
        const json_t *value = json_object_get(shared, column);
        if (bind_value(insert, place, value ? value : json_object_get(row, column)) != SQLITE_OK)
            return false;
    }
    return sqlite3_step(insert) == SQLITE_DONE && sqlite3_reset(insert) == SQLITE_OK;
}

hl_status hl_sql_table_insert(hl_database *db, const hl_sql_table *table, const json_t *rows,
                              const json_t *shared, hl_error *err)
{
    bool single = json_is_object(rows);
    size_t count = single ? 1 : json_array_size(rows);
    sqlite3_stmt *insert = NULL;
    hl_status status = count ? prepare_insert(db, table->name, &insert, err) : HL_OK;
    for (size_t i = 0; status == HL_OK && i < count; i++)
        if (!insert_row(insert, single ? rows : json_array_get(rows, i), shared))
            status = hl_database_fail(db, err);
    sqlite3_finalize(insert);
    return status;
}

hl_status hl_sql_table_copy(hl_database *db, const hl_sql_table *table, const char *condition,
                            const char *ids, int64_t shift, hl_error *err)
{
    char *selection;
    hl_status status = hl_database_text(
        db, &selection, err,
        "SELECT '(' || group_concat(printf('\"%%w\"', name)) || ') SELECT ' ||"
        " group_concat(printf('\"%%w\"%%s', name, iif(name IN (%s), ' + %lld', '')))"
        " FROM pragma_table_info(%Q, 'main')"
        " WHERE name IN (SELECT name FROM pragma_table_info(%Q, 'other'))",
        ids, (long long)shift, table->name, table->name);
    if (status == HL_OK && *selection)
        status = hl_database_run(db, err, "INSERT INTO main.%s %s FROM other.%s WHERE %s",
                                 table->name, selection, table->name, condition);
    free(selection);
    return status;
}
