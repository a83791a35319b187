/* Values from SQL as JSON. */
#ifndef HL_SIM_JSON_ROWS_H
#define HL_SIM_JSON_ROWS_H

#include <sqlite3.h>

#include "sim/json/values.h"

/* A number, a text or null. JSON has no infinity, so that is text. */
json_t *hl_json_cell(sqlite3_stmt *row, int column);

#endif
