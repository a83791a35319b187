/* A results database, and short ways to run SQL on it. docs/database.md defines the format. */
#ifndef HL_SIM_STUDY_DATABASE_H
#define HL_SIM_STUDY_DATABASE_H

#include <sqlite3.h>
#include <stdint.h>

#include "common/error.h"

enum {
    HL_DATABASE_ID = 0x484c4442, /* SQLite's application_id: "HLDB" */
    HL_DATABASE_VERSION = 1,     /* its user_version; new tables and columns do not raise it */
};

/* One thread at a time. Other processes may have the same file open. */
typedef struct hl_database {
    sqlite3 *sql;
    char *path; /* for messages */
} hl_database;

typedef enum hl_access {
    HL_DATABASE_READ,    /* of a file that exists */
    HL_DATABASE_WRITE,   /* makes the file if need be, and adds the columns that it lacks */
    HL_DATABASE_SCRATCH, /* writes to a private copy; empty if there is no file, or path is NULL */
} hl_access;

/* Refuses foreign and newer files, and leaves them alone. Close the database even if this fails. */
hl_status hl_database_open(hl_database *db, const char *path, hl_access access, hl_error *err);

/* Makes a file, or a private copy of one, the schema "other". */
hl_status hl_database_attach(hl_database *db, const char *path, hl_access access, hl_error *err);
void hl_database_detach(hl_database *db);

void hl_database_close(hl_database *db); /* accepts a zeroed one */

/* HL_FAILED, with SQLite's last complaint. */
hl_status hl_database_fail(const hl_database *db, hl_error *err);

/* Formats below are those of sqlite3_mprintf: a user's text goes in through %Q, or "%w". */

/* Any number of statements. */
hl_status hl_database_run(hl_database *db, hl_error *err, const char *format, ...);

hl_status hl_database_prepare(hl_database *db, sqlite3_stmt **out, hl_error *err,
                              const char *format, ...);

/* Gives each row to `take`, which may end the reading early with HL_END. */
typedef hl_status hl_row_taker(void *taker, sqlite3_stmt *row, hl_error *err);
hl_status hl_database_each(hl_database *db, hl_row_taker *take, void *taker, hl_error *err,
                           const char *format, ...);

/* The first value of the last row: 0 or "" if there is none. The caller frees the text. */
hl_status hl_database_number(hl_database *db, int64_t *out, hl_error *err, const char *format, ...);
hl_status hl_database_text(hl_database *db, char **out, hl_error *err, const char *format, ...);

/* A column's text; "" for NULL. */
const char *hl_row_text(sqlite3_stmt *row, int column);

/* Waits for other writers. */
hl_status hl_database_begin(hl_database *db, hl_error *err);

/* Commits if `status` is HL_OK, and else rolls back and returns it. */
hl_status hl_database_end(hl_database *db, hl_status status, hl_error *err);

#endif
