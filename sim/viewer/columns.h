/* The rows of an SQL statement as JSON, in a form that stays small where values repeat. */
#ifndef HL_SIM_VIEWER_COLUMNS_H
#define HL_SIM_VIEWER_COLUMNS_H

#include <jansson.h>

#include "sim/study/database.h"

/*
 * Reads at most `limit` rows: {"rows": 3, "cut": false, "columns": [...]}. A column has a `name`,
 * its distinct `values`, and `at`: each row's place among those, for the rows up to the last that
 * is not at place 0.
 */
hl_status hl_columns_read(json_t **out, hl_database *db, sqlite3_stmt *statement, uint64_t limit,
                          hl_error *err);

#endif
