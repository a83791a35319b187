/* Runs a user's SQL, so that it can do nothing but read. */
#ifndef HL_SIM_STUDY_USER_QUERY_H
#define HL_SIM_STUDY_USER_QUERY_H

#include "sim/study/sql.h"

/*
 * Prepares one statement on a database that is open for reading. HL_MISUSE if it is wrong, is not
 * alone, or would write anywhere. The caller finalizes it, even on failure.
 */
hl_status hl_query_prepare(hl_database *db, sqlite3_stmt **out, const char *sql, hl_error *err);

/* Steps to the statement's next row. HL_END follows the last; HL_MISUSE if the SQL is at fault. */
hl_status hl_query_step(hl_database *db, sqlite3_stmt *statement, hl_error *err);

#endif
