/*
 * The tables of facts about a trace, which docs/rules.md describes. Facts are gathered as JSON, an
 * array of rows under each table's name, so that they can be stored in more than one database.
 */
#ifndef HL_SIM_DIAGNOSIS_FACTS_H
#define HL_SIM_DIAGNOSIS_FACTS_H

#include "models/config/config.h"
#include "models/score/losses.h"
#include "sim/paths/explanation.h"
#include "sim/report/values.h"
#include "sim/study/database.h"
#include "traces/format/reader.h"
#include "traces/symbols/symbols.h"

/* Makes those tables that the database lacks. */
hl_status hl_facts_create(hl_database *db, hl_error *err);

/* Stores one trace's facts, in one transaction, in place of what they outdate. */
hl_status hl_facts_store(hl_database *db, const json_t *facts, const char *subject, hl_error *err);

/* Stores the row of `audits` with its `losses` and `changes`. It belongs in a transaction. */
hl_status hl_facts_store_audit(hl_database *db, const json_t *facts, const char *subject,
                               hl_error *err);

/* Takes from another file the subjects that are new, and further audits of those that are not. */
hl_status hl_facts_merge(hl_database *db, const char *path, hl_error *err);

/* Appends a row to a table's array, and takes it over. */
void hl_facts_add(json_t *facts, const char *table, json_t *row);

/* Adds the columns that name an address to a row. */
void hl_facts_add_place(json_t *row, hl_symbols *symbols, uint64_t address, uint64_t time);

/* A trace that is being examined. Each gatherer reads it afresh, and adds to `facts`. */
typedef struct hl_examination {
    const char *path;
    hl_window window;
    hl_symbols *symbols;
    json_t *facts;
    void (*progress)(void *context, double fraction); /* of one reading */
    void *context;
} hl_examination;

/* `profiles`, `loops` and `phases`. `setup` spells the window, and is NULL for the whole trace. */
hl_status hl_gather_program(const hl_examination *trace, const char *hash, const char *setup,
                            hl_error *err);

/* `audits`, `losses` and `changes`. Unless it is NULL, `look` gets the explanation behind them. */
typedef void hl_explanation_taker(void *context, const hl_explanation *explanation);
hl_status hl_gather_detector(const hl_examination *trace, const hl_config *config,
                             hl_explanation_taker *look, hl_error *err);

/* Fills those three tables from the database's own sweeps. */
hl_status hl_gather_sweeps(hl_database *db, hl_error *err);

#endif
