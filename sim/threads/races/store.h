/* Keeps races in a results database. docs/database.md defines the tables. */
#ifndef HL_SIM_THREADS_RACES_STORE_H
#define HL_SIM_THREADS_RACES_STORE_H

#include "sim/study/database.h"
#include "sim/threads/races/races.h"

/* One transaction, which replaces any earlier check of the same command with the same tool. */
hl_status hl_races_store(const hl_races *races, hl_database *db, hl_error *err);

#endif
