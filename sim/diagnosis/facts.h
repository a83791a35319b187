/*
 * The tables of facts about a trace, which docs/rules.md describes. Facts are collected as JSON, in
 * an object with an array of rows under each table's name, so that they can be stored in more than
 * one database. A fact's `subject` is the path of its trace.
 */
#ifndef HL_SIM_DIAGNOSIS_FACTS_H
#define HL_SIM_DIAGNOSIS_FACTS_H

#include "models/score/scores.h"
#include "sim/diagnosis/phases.h"
#include "sim/paths/call_tree.h"
#include "sim/paths/loop_profile.h"
#include "sim/report/values.h"
#include "sim/study/database.h"
#include "traces/symbols/symbols.h"

/* How one detector did on a trace: a row of `audits`. */
typedef struct hl_audit_fact {
    bool swept; /* it comes from a sweep's results */
    const char *config;
    uint64_t entries, storage_bits, dropped, distinct_paths;
    hl_scores scores;
    uint64_t point;          /* of the sweep; 0 unless it is swept */
    const char *sweep_setup; /* that point's window and scoring; NULL if they are the usual */
} hl_audit_fact;

/* The overlap that a detector lost to one cause: a row of `losses`. */
typedef struct hl_loss_fact {
    const char *cause;
    double lost, overlap;
    uint64_t storage_bits;
    const char *setting; /* the key that is to blame, as "ways=2"; NULL if none is known */
    const char *remedy;  /* a better value of it; NULL if none is known */
    double remedy_overlap;
    uint64_t remedy_bits;
    const hl_path *path; /* that lost most; NULL if not known */
    hl_symbols *symbols; /* for naming that */
    uint64_t point;      /* of a sweep, that has the loss; or 0 */
} hl_loss_fact;

/* Each of these appends a row to one table in `facts`, and copies what it is given. */
void hl_facts_add_profile(json_t *facts, const hl_trace_counts *counts, const char *hash,
                          const char *setup, const char *flaw, size_t processes);
void hl_facts_add_loop(json_t *facts, const hl_loop_profile *loops, const hl_loop *loop,
                       hl_symbols *symbols);
void hl_facts_add_audit(json_t *facts, const hl_audit_fact *audit);
void hl_facts_add_loss(json_t *facts, const hl_loss_fact *loss);

/* Appends a function's `sum` over the tree's threads. `total` is the instructions of all those. */
void hl_facts_add_recursion(json_t *facts, const hl_call_tree *tree, const hl_call_total *sum,
                            uint64_t total);

/* Appends a thread's phases. `total` is the instructions of all threads. */
void hl_facts_add_phases(json_t *facts, const hl_program_phase *phases, size_t count,
                         uint32_t thread, uint64_t total, hl_symbols *symbols);

/* Makes the shares of loops, recursions and phases those of a run with so many instructions. */
void hl_facts_set_shares(json_t *facts, uint64_t total);

/* Appends a change to the audited detector, with its overlap and the `gain` in that. */
void hl_facts_add_change(json_t *facts, const char *setting, double overlap, double gain,
                         uint64_t storage_bits, double drain_rate, uint64_t point);

/* Makes the tables and columns that the database lacks. */
hl_status hl_facts_create(hl_database *db, hl_error *err);

/* Stores one trace's facts, in one transaction, and deletes those that they outdate. */
hl_status hl_facts_store(hl_database *db, const json_t *facts, const char *subject, hl_error *err);

/* Stores only the row of `audits` with its `losses` and `changes`. Call it in a transaction. */
hl_status hl_facts_store_audit(hl_database *db, const json_t *facts, const char *subject,
                               hl_error *err);

/* Copies from another database the subjects that are new, and further audits of those that are not.
 */
hl_status hl_facts_merge(hl_database *db, const char *path, hl_error *err);

#endif
