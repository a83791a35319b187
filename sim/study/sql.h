/* Short ways to run SQL on a results database, once sim/study/database.h has opened it. */
#ifndef HL_SIM_STUDY_SQL_H
#define HL_SIM_STUDY_SQL_H

#include <sqlite3.h>
#include <stdint.h>
#include <sys/stat.h>

#include "common/error.h"

/* Where there are no locks, a writer works on a private copy, which it saves over the file. */
typedef struct hl_unlocked_file {
    struct stat file;  /* as it was last read or saved */
    double rest_until; /* seconds, on the monotonic clock */
} hl_unlocked_file;

/* One thread at a time. Other processes may have the same file open. */
typedef struct hl_database {
    sqlite3 *sql;
    char *path;                 /* for messages */
    hl_unlocked_file *unlocked; /* NULL for all but such a writer */
} hl_database;

/* Returns HL_FAILED, with the file's name and SQLite's latest message in `err`. */
hl_status hl_database_fail(const hl_database *db, hl_error *err);

/* Formats below are those of sqlite3_mprintf: a user's text goes in through %Q, or "%w". */

/* Runs any number of statements, and ignores their rows. */
hl_status hl_database_run(hl_database *db, hl_error *err, const char *format, ...);

/* Prepares one statement, which the caller finalizes. *out is NULL on failure. */
hl_status hl_database_prepare(hl_database *db, sqlite3_stmt **out, hl_error *err,
                              const char *format, ...);

/* Takes a row, which is valid only during the call. HL_END ends the reading early, with success. */
typedef hl_status hl_row_taker(void *taker, sqlite3_stmt *row, hl_error *err);

/*
 * Runs one statement, and gives each row to `take`. Stops at its first failure, and returns that.
 */
hl_status hl_database_each(hl_database *db, hl_row_taker *take, void *taker, hl_error *err,
                           const char *format, ...);

/* Runs one statement, and gives the first value of its last row; 0 if there is no row. */
hl_status hl_database_number(hl_database *db, int64_t *out, hl_error *err, const char *format, ...);

/* The same as text; "" if there is no row. The caller frees *out, even on failure. */
hl_status hl_database_text(hl_database *db, char **out, hl_error *err, const char *format, ...);

/* A column's text, valid until the next row; "" for NULL. */
const char *hl_row_text(sqlite3_stmt *row, int column);

/*
 * Repeats `pattern` for each column that meets `condition`, such as "role = 'key'", with the
 * column's name for each @. The caller frees the text, even on failure.
 */
hl_status hl_database_list_columns(hl_database *db, char **out, const char *condition,
                                   const char *pattern, hl_error *err);

/* Begins a transaction for writing, first waiting for other writers to end theirs. */
hl_status hl_database_begin(hl_database *db, hl_error *err);

/* Ends the transaction: commits if `status` is HL_OK, and otherwise rolls back and returns it. */
hl_status hl_database_end(hl_database *db, hl_status status, hl_error *err);

/*
 * The same, for one of a long series of transactions. Where each would rewrite a large file, it
 * leaves some for a later one to save. So call hl_database_save after the last.
 */
hl_status hl_database_end_step(hl_database *db, hl_status status, hl_error *err);

/* Makes sure that the file holds all that has been committed. */
hl_status hl_database_save(hl_database *db, hl_error *err);

#endif
