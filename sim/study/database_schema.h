/*
 * The tables of a results database, and how they grow.
 *
 * Keys, options and scores each have a column. The table `columns` lists those, so a build can copy
 * and average what a later one added without knowing what it means.
 */
#ifndef HL_SIM_STUDY_DATABASE_SCHEMA_H
#define HL_SIM_STUDY_DATABASE_SCHEMA_H

#include "sim/study/sql.h"

enum {
    HL_DATABASE_ID = 0x484c4442, /* SQLite's application_id: "HLDB" */
    HL_DATABASE_VERSION = 1,     /* its user_version; new tables and columns do not raise it */
};

/*
 * Gives the connection the SQL function canonical_config(version, config), which rewrites a
 * configuration's line as this build would write it. Call it before the functions below.
 */
hl_status hl_schema_connect(hl_database *db, hl_error *err);

/* The next three belong in a transaction. */

/* Makes the tables in a blank database. hl_schema_update must follow. */
hl_status hl_schema_create(hl_database *db, hl_error *err);

/*
 * Adds the columns that this build has and the file lacks. Designs of this version get the default
 * of each key that they lack.
 */
hl_status hl_schema_update(hl_database *db, hl_error *err);

/* Adds the columns that the attached schema "other" has and the file lacks. */
hl_status hl_schema_adopt(hl_database *db, hl_error *err);

#endif
