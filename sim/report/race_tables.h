/*
 * Keeps checks for races in a results database: one for each command and tool. docs/database.md
 * describes the tables.
 */
#ifndef HL_SIM_REPORT_RACE_TABLES_H
#define HL_SIM_REPORT_RACE_TABLES_H

#include "sim/report/sql_table.h"
#include "sim/threads/races/races.h"

/* Stores finished races in one transaction, in place of any check of that command and tool. */
hl_status hl_races_store(const hl_races *races, hl_database *db, hl_error *err);

/* Adds the tables and columns that the file lacks. */
hl_status hl_race_tables_create(hl_database *db, hl_error *err);

/* In a transaction, copies the checks that the attached schema "other" alone has, or has newer. */
hl_status hl_race_tables_merge(hl_database *db, hl_error *err);

#endif
