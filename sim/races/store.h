/* Keeps races in a results database. docs/database.md defines the tables. */
#ifndef HL_SIM_RACES_STORE_H
#define HL_SIM_RACES_STORE_H

#include "sim/races/races.h"
#include "sim/results/database.h"

/* Makes the tables that the database lacks. */
hl_status hl_race_tables_create(hl_database *db, hl_error *err);

/* One transaction, which replaces any earlier check of the same command with the same tool. */
hl_status hl_races_store(const hl_races *races, hl_database *db, hl_error *err);

/* Within a transaction, adds the checks of the database `other` that `main` lacks or has older. */
hl_status hl_race_tables_merge(hl_database *db, hl_error *err);

#endif
