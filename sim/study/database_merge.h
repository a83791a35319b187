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

/* For a WHERE clause on the views, after a merge: the merged files had points of this version. */
#define HL_IS_OF_MERGED_VERSION "version IN (SELECT version FROM temp.merged_versions)"

/* Writes the file at `path` anew, whole or not at all, with the points that a SELECT of ids gives.
 */
hl_status hl_merge_into(hl_database *db, const char *path, const char *points, hl_error *err);

#endif
