/* The tables that hold checks for races. There is one check for each command and tool. */
#ifndef HL_SIM_STUDY_RACE_TABLES_H
#define HL_SIM_STUDY_RACE_TABLES_H

#include "sim/study/database.h"

/* Each table's columns, but for the ids. */
#define HL_RACE_COLUMNS                                                                            \
    "rank, variable, storage, declared_file, declared_line, kind, count, doubt, suppression"
#define HL_RACE_ACCESS_COLUMNS                                                                     \
    "side, kind, size, thread, thread_name, exact, function, file, line, source"
#define HL_RACE_FRAME_COLUMNS "stack, depth, address, function, module, file, line"
#define HL_RACE_PROBLEM_COLUMNS "kind, message, count, function, file, line"

/* All of these belong in a transaction. */

/* Makes those that the file lacks. */
hl_status hl_race_tables_create(hl_database *db, hl_error *err);

hl_status hl_race_tables_forget(hl_database *db, const char *command, const char *tool,
                                hl_error *err);

/* Copies the checks that the attached schema "other" alone has, or has newer. */
hl_status hl_race_tables_merge(hl_database *db, hl_error *err);

#endif
