/*
 * The rows of SQL statements, as JSON and on the screen. `rows` is an array of objects, and `names`
 * an array of their keys. The caller owns what is returned; the arguments are borrowed.
 */
#ifndef HL_SIM_CLI_SUPPORT_SQL_ROWS_H
#define HL_SIM_CLI_SUPPORT_SQL_ROWS_H

#include "sim/cli/support/table.h"
#include "sim/study/database.h"

/* The statement's column names, all different: a second "a" becomes "a:2". */
json_t *cli_rows_names(sqlite3_stmt *statement);

/* The statement's present row, under those names. SQL has no booleans, so those are 0 and 1. */
json_t *cli_rows_object(sqlite3_stmt *statement, const json_t *names);

/* An hl_row_taker that appends to a JSON array; there `complete` and flags are booleans. */
hl_status cli_rows_take(void *array, sqlite3_stmt *row, hl_error *err);

/* Prints the named columns as CSV or a table; or, if they are too many for that, row after row. */
hl_status cli_rows_print(const json_t *rows, const json_t *names, cli_format format, hl_error *err);

/* Whether no row is from an incomplete trace. */
bool cli_rows_are_complete(const json_t *rows);

/* Prints a line that says so, if one is. */
void cli_rows_print_flaw(const json_t *rows);

/* The first row's keys, in order. */
json_t *cli_rows_columns(const json_t *rows);

/* Appends the name, unless it is there. */
void cli_rows_add_name(json_t *names, const char *name);

/* For a screen: if any row drains, appends "drain_rate", and cuts its values to whole bytes. */
void cli_rows_add_drain_rate(json_t *names, const json_t *rows);

/* Appends what tells the rows' designs apart: the variant, engine, setup and keys that differ. */
void cli_rows_add_varied(json_t *names, const json_t *rows);

#endif
