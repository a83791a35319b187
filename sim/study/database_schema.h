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

/* Adds the SQL function canonical_config(version, config): the text as this build would write it.
 */
hl_status hl_schema_connect(hl_database *db, hl_error *err);

/* The next three belong in a transaction. */

hl_status hl_schema_create(hl_database *db, hl_error *err);

/* Adds this build's columns, and brings designs of its own version up to them. */
hl_status hl_schema_update(hl_database *db, hl_error *err);

/* Adds the columns of the attached schema "other". */
hl_status hl_schema_adopt(hl_database *db, hl_error *err);

#endif
