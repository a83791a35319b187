/* Values from SQL as JSON. */
#ifndef HL_SIM_REPORT_SQL_ROWS_H
#define HL_SIM_REPORT_SQL_ROWS_H

#include "sim/report/values.h"
#include "sim/study/database.h"

/* A new value from the present row: a number, text or null. Infinity, which JSON lacks, is text. */
json_t *hl_json_cell(sqlite3_stmt *row, int column);

/* For hl_database_each: appends the row to a JSON array, as an object by column. */
hl_row_taker hl_json_take_row;

#endif
