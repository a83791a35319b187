/*
 * A program's arguments may hold a secret, so every command line passes through here on its way
 * into a database. A file that others can read is first made private. One that they can write is
 * shared on purpose: it keeps its mode, and gets the program without its arguments.
 */
#ifndef HL_SIM_STUDY_COMMAND_LINES_H
#define HL_SIM_STUDY_COMMAND_LINES_H

#include <jansson.h>

#include "sim/study/sql.h"

/*
 * Makes the row's `command` safe to store. Where the arguments must go, `mark` takes their place.
 * It is an SQL expression for a text that is "..." or starts with "... (".
 */
hl_status hl_command_line_admit(hl_database *db, json_t *row, const char *mark, hl_error *err);

/* The same for the rows of a table of the attached copy "other", whose columns `mark` may use. */
hl_status hl_command_lines_admit_other(hl_database *db, const char *table, const char *mark,
                                       hl_error *err);

#endif
