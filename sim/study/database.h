/* A results database, and short ways to run SQL on it. docs/database.md defines the format. */
#ifndef HL_SIM_STUDY_DATABASE_H
#define HL_SIM_STUDY_DATABASE_H

#include "sim/study/sql.h"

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

#endif
