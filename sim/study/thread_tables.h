/* The tables that hold runs of threads. Each row names its run by a hash of the run's files. */
#ifndef HL_SIM_STUDY_THREAD_TABLES_H
#define HL_SIM_STUDY_THREAD_TABLES_H

#include "sim/study/database.h"

/* All of these belong in a transaction. */

/* Makes those that the file lacks. */
hl_status hl_thread_tables_create(hl_database *db, hl_error *err);

hl_status hl_thread_tables_forget(hl_database *db, const char *run, hl_error *err);

/* Copies the runs that only the attached schema "other" has. */
hl_status hl_thread_tables_merge(hl_database *db, hl_error *err);

#endif
