/*
 * The tables of a results database, and how they grow.
 *
 * Keys, options and scores each have a column. The table `columns` lists those, so a build can copy
 * and average what a later one added without knowing what it means.
 */
#ifndef HL_SIM_STUDY_SCHEMA_H
#define HL_SIM_STUDY_SCHEMA_H

#include "sim/study/database.h"

/* Adds the SQL function respell(version, config): the text as this build would write it. */
hl_status hl_schema_connect(hl_database *db, hl_error *err);

/* The next three belong in a transaction. */

hl_status hl_schema_create(hl_database *db, hl_error *err);

/* Adds this build's columns, and brings designs of its own version up to them. */
hl_status hl_schema_update(hl_database *db, hl_error *err);

/* Adds the columns of the attached schema "other". */
hl_status hl_schema_adopt(hl_database *db, hl_error *err);

/*
 * Repeats `pattern` for each column that meets `condition`, such as "role = 'key'", with the
 * column's name for each @. The caller frees the text, even on failure.
 */
hl_status hl_schema_list(hl_database *db, char **out, const char *condition, const char *pattern,
                         hl_error *err);

#endif
