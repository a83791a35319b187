/* Copies points between results databases. */
#ifndef HL_SIM_STUDY_DATABASE_MERGE_H
#define HL_SIM_STUDY_DATABASE_MERGE_H

#include "sim/study/database.h"

/* Copies the rows of tables that are not a study's from the attached schema "other". */
typedef hl_status hl_table_merger(hl_database *db, hl_error *err);

/*
 * Takes the points and syntheses that the file at `path` has and `db` lacks, and calls `rest`
 * unless it is NULL, all in one transaction. A point that is done stays as it is. Adds to *gained
 * the number of points that are now done and were not.
 */
hl_status hl_merge_from(hl_database *db, const char *path, hl_table_merger *rest, int64_t *gained,
                        hl_error *err);

/*
 * Copies the points whose ids the SELECT `points` gives into the file at `path`, which is made if
 * need be.
 */
hl_status hl_merge_into(hl_database *db, const char *path, const char *points, hl_error *err);

#endif
