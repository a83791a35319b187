/* The facts that a table dump gives: the tables `dumps` and `dump_loops` of docs/rules.md. */
#ifndef HL_SIM_DIAGNOSIS_DUMP_FACTS_H
#define HL_SIM_DIAGNOSIS_DUMP_FACTS_H

#include "sim/hardware/decoded_dump.h"
#include "sim/study/database.h"

/* Makes the tables and columns that the database lacks. */
hl_status hl_dump_facts_create(hl_database *db, hl_error *err);

/* Stores one dump's facts in place of any about the same subject, in one transaction. */
hl_status hl_dump_facts_store(hl_database *db, const hl_decoded_dump *opened, const char *subject,
                              hl_error *err);

/* Copies the subjects that are new from the attached database. Call it in a transaction. */
hl_status hl_dump_facts_copy(hl_database *db, hl_error *err);

#endif
