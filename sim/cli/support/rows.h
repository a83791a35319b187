/* The rows of SQL statements, as JSON and on the screen. */
#ifndef HL_SIM_CLI_SUPPORT_ROWS_H
#define HL_SIM_CLI_SUPPORT_ROWS_H

#include "sim/cli/support/table.h"
#include "sim/study/database.h"

/* Its column names, all different: a second "a" becomes "a:2". */
json_t *cli_rows_names(sqlite3_stmt *statement);

/* The statement's present row. SQL has no booleans, so those are 0 and 1. */
json_t *cli_rows_object(sqlite3_stmt *statement, const json_t *names);

/* An hl_row_taker that appends to a JSON array; there `complete` and flags are booleans. */
hl_status cli_rows_take(void *array, sqlite3_stmt *row, hl_error *err);

/* Prints the named columns as CSV or a table; or, if they are too many for that, row after row. */
hl_status cli_rows_print(const json_t *rows, const json_t *names, cli_format format, hl_error *err);

/* Whether no row is from an incomplete trace; and in text output, the line that says if one is. */
bool cli_rows_are_complete(const json_t *rows);
void cli_rows_print_flaw(const json_t *rows);

/* Arrays of names. */
json_t *cli_rows_columns(const json_t *rows);                /* all of the first row's */
void cli_rows_add_name(json_t *names, const char *name);     /* unless it is there */
void cli_rows_add_varied(json_t *names, const json_t *rows); /* what tells the designs apart */

#endif
