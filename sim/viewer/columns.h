/* The rows of an SQL statement as JSON, in a form that stays small where values repeat. */
#ifndef HL_SIM_VIEWER_COLUMNS_H
#define HL_SIM_VIEWER_COLUMNS_H

#include <jansson.h>

#include "sim/study/database.h"

/*
 * Runs the statement for at most `limit` rows, and sets *out to a new object with the number of
 * `rows`, whether they were `cut` short, and the `columns`. Each column has its distinct `values`,
 * and in `at` each row's index into those, with trailing zeroes left off. Rows a, b, a, a give [a,
 * b] and [0, 1].
 */
hl_status hl_columns_read(json_t **out, hl_database *db, sqlite3_stmt *statement, uint64_t limit,
                          hl_error *err);

#endif
