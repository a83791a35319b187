/*
 * Keeps the answers about a run's threads in a results database. docs/database.md has the tables.
 */
#ifndef HL_SIM_REPORT_THREAD_STORE_H
#define HL_SIM_REPORT_THREAD_STORE_H

#include "sim/study/database.h"
#include "sim/threads/run.h"

typedef struct hl_run_hash {
    char text[33]; /* XXH3-128 of its files' contents, in hexadecimal */
} hl_run_hash;

/*
 * Stores all of a run that was loaded with HL_KEEP_ALL, in one transaction, in place of what the
 * database had on it. *hash is its `run` in every table.
 */
hl_status hl_thread_run_store(hl_database *db, hl_thread_run *run, hl_run_hash *hash,
                              hl_error *err);

#endif
