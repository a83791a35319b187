/*
 * The rows of an SQL statement as JSON that stays small where values repeat. Each column has its
 * distinct `values`, and in `at` each row's index into those, with trailing zeroes left off. Rows
 * with a, b, a, a give the values [a, b] and the indices [0, 1].
 */
#ifndef HL_SIM_VIEWER_ENCODED_ROWS_H
#define HL_SIM_VIEWER_ENCODED_ROWS_H

#include <jansson.h>

#include "sim/report/fields.h"
#include "sim/study/database.h"

extern const hl_fields hl_encoded_rows_fields;

/* Runs the statement for at most `limit` rows. On success, the caller owns *out. */
hl_status hl_encoded_rows_read(json_t **out, hl_database *db, sqlite3_stmt *statement,
                               uint64_t limit, hl_error *err);

/* The column of that name, borrowed from `rows`; NULL if there is none. */
const json_t *hl_encoded_column(const json_t *rows, const char *name);

/* A row's index into the column's values. Two rows are equal there if their indices are. */
size_t hl_encoded_index(const json_t *column, size_t row);

/* A row's value, borrowed from the column. NULL if the column is NULL. */
const json_t *hl_encoded_value(const json_t *column, size_t row);

/* Sets a row's index in an `at` array. Rows must come in order. */
void hl_encoded_append(json_t *at, size_t row, json_t *index);

#endif
