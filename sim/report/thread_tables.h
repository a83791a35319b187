/*
 * Keeps the results about runs of threads in a results database; docs/database.md describes the
 * tables. Each row names its run by a hash of the run's files.
 */
#ifndef HL_SIM_REPORT_THREAD_TABLES_H
#define HL_SIM_REPORT_THREAD_TABLES_H

#include "sim/report/sql_table.h"
#include "sim/threads/run.h"

typedef struct hl_run_hash {
    char text[33]; /* XXH3-128 of its files' contents, in hexadecimal */
} hl_run_hash;

/*
 * Stores all of a run that was loaded with HL_KEEP_ALL, in one transaction, in place of what the
 * database had on it. Reads the run's files again, to set *hash: its `run` in every table.
 */
hl_status hl_thread_run_store(hl_database *db, hl_thread_run *run, hl_run_hash *hash,
                              hl_error *err);

/* Adds the tables and columns that the file lacks. */
hl_status hl_thread_tables_create(hl_database *db, hl_error *err);

/* In a transaction, copies the runs that only the attached schema "other" has. */
hl_status hl_thread_tables_merge(hl_database *db, hl_error *err);

#endif
