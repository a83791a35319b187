/* SQLite types each value by itself, whatever its column. */
#include "sim/report/sql_rows.h"

#include <math.h>

json_t *hl_json_cell(sqlite3_stmt *row, int column)
{
    int type = sqlite3_column_type(row, column);
    if (type == SQLITE_INTEGER)
        return json_integer(sqlite3_column_int64(row, column));
    if (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(row, column)))
        return json_real(sqlite3_column_double(row, column));
    return hl_json_text((const char *)sqlite3_column_text(row, column));
}

hl_status hl_json_take_row(void *list, sqlite3_stmt *row, hl_error *err)
{
    (void)err;
    json_t *object = json_object();
    for (int i = 0; i < sqlite3_column_count(row); i++)
        json_object_set_new(object, sqlite3_column_name(row, i), hl_json_cell(row, i));
    json_array_append_new(list, object);
    return HL_OK;
}
