/*
 * Gets at a database's file without SQLite's locks, which a network file system may refuse, or may
 * not share between hosts. Readers take a snapshot, and writers replace the file whole.
 */
#ifndef HL_SIM_STUDY_DATABASE_FILE_H
#define HL_SIM_STUDY_DATABASE_FILE_H

#include <sqlite3.h>
#include <stdbool.h>
#include <sys/stat.h>

#include "common/error.h"

enum {
    HL_DATABASE_TIMEOUT_MS = 10 * 60 * 1000 /* the longest wait for another writer */
};

/* False if the file system refuses locks on this file. Call it outside any transaction. */
bool hl_database_file_has_locks(const char *path);

/* Whether a transaction is under way, or its writer was killed. */
bool hl_database_file_has_journal(const char *path);

/* Undoes the transaction of a writer that was killed. No other writer may be at work. */
void hl_database_file_roll_back(const char *path);

/*
 * Connects, to read only, to a private copy of what has been committed. It takes no lock and writes
 * nothing beside the file, so a writer on any host may go on. Close *out even if this fails.
 */
hl_status hl_database_file_snapshot(sqlite3 **out, const char *path, hl_error *err);

/*
 * Replaces the file with a schema of `sql`, in one step. Unless `seen` is NULL, it fails if the
 * file is no longer the one that `seen` describes, and otherwise updates `seen`.
 */
hl_status hl_database_file_replace(const char *path, sqlite3 *sql, const char *schema,
                                   struct stat *seen, hl_error *err);

#endif
