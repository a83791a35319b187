/* Opens and closes a results database. docs/database.md defines the format. */
#ifndef HL_SIM_STUDY_DATABASE_H
#define HL_SIM_STUDY_DATABASE_H

#include "sim/study/sql.h"

typedef enum hl_access {
    HL_DATABASE_READ,     /* of a file that exists */
    HL_DATABASE_SNAPSHOT, /* the same, from a private copy: for a file that another host may write
                           */
    HL_DATABASE_WRITE,    /* makes the file if need be, and adds the columns that it lacks */
    HL_DATABASE_SCRATCH,  /* writes to a private copy; empty if there is no file, or path is NULL */
} hl_access;

/*
 * Refuses a file that is no results database, or is of a later version, and leaves it unchanged.
 * The caller closes `db` even if this fails.
 */
hl_status hl_database_open(hl_database *db, const char *path, hl_access access, hl_error *err);

/*
 * Attaches a private copy of a second results database as the schema "other"; one without rows if
 * `path` is NULL. Call it outside a transaction, and detach even if it fails.
 */
hl_status hl_database_attach(hl_database *db, const char *path, hl_error *err);

/* Detaches "other", if it is attached. */
void hl_database_detach(hl_database *db);

void hl_database_close(hl_database *db); /* accepts a zeroed one */

#endif
