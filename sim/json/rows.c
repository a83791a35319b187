/* SQLite types each value by itself, whatever its column. */
#include "sim/json/rows.h"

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
