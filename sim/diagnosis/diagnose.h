/*
 * Gathers facts about traces, thread runs, results and dumps into a database, and runs each rule
 * on it. docs/rules.md defines the rules and the facts.
 */
#ifndef HL_SIM_DIAGNOSIS_DIAGNOSE_H
#define HL_SIM_DIAGNOSIS_DIAGNOSE_H

#include <jansson.h>

#include "common/error.h"
#include "models/config/config.h"
#include "sim/hardware/decoded_dump.h"
#include "sim/paths/call_tree.h"
#include "sim/paths/loop_profile.h"
#include "sim/report/fields.h"
#include "sim/study/setup.h"
#include "traces/symbols/symbols.h"

typedef struct hl_diagnosis_request {
    const char *const *inputs; /* traces, event files, databases and dumps; ends in NULL */
    const hl_config *config;   /* the detector to judge on each trace; NULL for none */
    hl_setup window;           /* of each trace; its scoring stays zeroed */
    hl_dump_options dumps;     /* how to open each dump */
    bool hides_arguments;      /* of the recorded programs, from the rules and the notes */

    /* Each of the rest may be NULL. */
    const char *const *rules; /* users' files and folders, besides the shipped; ends in NULL */
    const char *database;     /* where to keep the facts */
    void (*progress)(void *context, const char *input, double fraction); /* of a reading */
    void *context;
    const char *process;   /* of each run, as for hl_processes_choose */
    hl_binaries *binaries; /* as for hl_symbols_offer */

    /* What the caller has already, if the one input is a trace. That is then judged alone. */
    hl_symbols *symbols;
    const hl_loop_profile *loops; /* with HL_LOOP_FIGURES */
    const hl_call_tree *calls;

    /* In place of `config`: lends hl_gather_detector's facts. It is asked last, and may wait. */
    hl_status (*detector_facts)(void *context, json_t **facts, hl_error *err);
} hl_diagnosis_request;

extern const hl_fields hl_diagnosis_fields;

/*
 * Gives what `diagnose --json` prints, with the findings worst first; docs/commands/diagnose.md
 * defines the keys. The caller owns *out, which is NULL on failure. With a config, this takes about
 * as long as `explain`.
 */
hl_status hl_diagnose(json_t **out, const hl_diagnosis_request *request, hl_error *err);

#endif
