/*
 * Keeps rows of a result in a table of a results database, with a column for each field that is
 * marked SQL. Files outlive builds: add columns, but never change one. Call each of these functions
 * in a transaction.
 */
#ifndef HL_SIM_REPORT_SQL_TABLE_H
#define HL_SIM_REPORT_SQL_TABLE_H

#include <jansson.h>

#include "sim/report/fields.h"
#include "sim/study/database.h"

typedef struct hl_sql_table {
    const char *name;
    const char *owner; /* the first columns, which say whose a row is: "run TEXT NOT NULL" */
    const hl_fields *fields;
    const char *layout;      /* NULL for the order of the fields */
    const char *constraints; /* after the columns, such as "PRIMARY KEY (run)"; or NULL */
    bool without_rowid;
} hl_sql_table;

/* Makes the table, or adds the columns that the file's lacks; those are NULL in its older rows. */
hl_status hl_sql_table_create(hl_database *db, const hl_sql_table *table, hl_error *err);

/*
 * Inserts `rows`: an array of objects, or one object. A column takes the value of its name in
 * `shared` (which may be NULL), or else in the row, or else NULL. Borrows both.
 */
hl_status hl_sql_table_insert(hl_database *db, const hl_sql_table *table, const json_t *rows,
                              const json_t *shared, hl_error *err);

/*
 * Copies the rows that meet the SQL `condition` from the attached schema "other", with the columns
 * that both files have; nothing if "other" lacks the table. `shift` is added to the columns that
 * `ids` lists in SQL, such as "'id', 'race'" or "", to keep them clear of this file's.
 */
hl_status hl_sql_table_copy(hl_database *db, const hl_sql_table *table, const char *condition,
                            const char *ids, int64_t shift, hl_error *err);

#endif
