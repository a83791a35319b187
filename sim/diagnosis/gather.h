/* The three ways to gather facts: from a program, from a detector that runs on it, and from sweeps.
 */
#ifndef HL_SIM_DIAGNOSIS_GATHER_H
#define HL_SIM_DIAGNOSIS_GATHER_H

#include "models/config/config.h"
#include "sim/diagnosis/facts.h"
#include "sim/paths/explanation.h"
#include "sim/paths/processes.h"

/* A trace to gather facts from. Each function opens it anew, and appends to `facts`. */
typedef struct hl_fact_source {
    const char *path;
    hl_window window;
    hl_symbols *symbols;
    json_t *facts;
    void (*progress)(void *context, double fraction); /* of one pass over the trace */
    void *context;

    /* Only for hl_gather_detector. Unless it is NULL, the tables' loops are named and scored. */
    hl_loop_truth *loop_truth;
    hl_observer observer; /* of the raises and falls in the detector's own table */

    /* Only for hl_gather_program. `path` and `symbols` are of this program's busiest process. */
    const hl_processes *chosen;
    const hl_program *program;
    hl_symbols *program_symbols;  /* of the reader that hl_processes_open gives */
    const hl_loop_profile *loops; /* these two may be NULL; see hl_diagnosis_request */
    const hl_call_tree *calls;
} hl_fact_source;

/* Gathers `profiles`, `loops`, `recursions` and `phases`. `setup` is the window as text; NULL for
 * the whole trace. */
hl_status hl_gather_program(const hl_fact_source *trace, const char *hash, const char *setup,
                            hl_error *err);

typedef void hl_explanation_taker(void *context, const hl_explanation *explanation);

/*
 * Simulates the detector and changes to it, and gathers `audits`, `losses` and `changes`. Unless it
 * is NULL, `take` gets the explanation behind them, which is valid during the call.
 */
hl_status hl_gather_detector(const hl_fact_source *trace, const hl_config *config,
                             hl_explanation_taker *take, hl_error *err);

/* Stores those three tables in the database, from the results of its own sweeps. */
hl_status hl_gather_sweeps(hl_database *db, hl_error *err);

#endif
