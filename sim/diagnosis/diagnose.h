/*
 * Gathers facts about traces, thread runs and results into a database, and runs each rule on
 * it. docs/rules.md defines the rules and the facts.
 */
#ifndef HL_SIM_DIAGNOSIS_DIAGNOSE_H
#define HL_SIM_DIAGNOSIS_DIAGNOSE_H

#include <jansson.h>

#include "common/error.h"
#include "models/config/config.h"
#include "sim/study/setup.h"
#include "traces/symbols/symbols.h"

typedef struct hl_diagnosis_request {
    const char *const *inputs; /* traces, event files and results databases; ends in NULL */
    const hl_config *config;   /* the detector to judge on each trace; NULL for none */
    hl_setup window;           /* of each trace; its scoring stays zeroed */

    /* Each of the rest may be NULL. */
    const char *const *rules; /* users' files and folders, besides the shipped; ends in NULL */
    const char *database;     /* where to keep the facts */
    void (*progress)(void *context, const char *input, double fraction); /* of a reading */
    void *context;

    /* What the caller has already, if the one input is a trace. */
    hl_symbols *symbols;
    json_t *detector_facts; /* from hl_gather_detector; in place of `config` */
} hl_diagnosis_request;

/*
 * Gives what `diagnose --json` prints. With a config it takes about as long as `explain`.
 *
 *     complete    whether every input was
 *     notes       [{input, note}]: what was incomplete, could not be observed or was not judged
 *     findings    worst first:
 *         rule, severity          "contended-lock"; "error", "warning" or "hint"
 *         share                   of the run, from 0 to 1; null for a race or a potential deadlock
 *         input                   as it was given
 *         subject                 the trace or run that it is about: the input, unless that is a
 *                                 database
 *         title, evidence, advice sentences, as plain text
 *         function, file, line    each may be null
 *         where                   "file.c:12" or "gzip+0x4308"; null if it has no place
 *         link                    the hash of the viewer's page, "#view=loop&..."
 *         values                  {column: value}, the row of the rule's query
 */
hl_status hl_diagnose(json_t **out, const hl_diagnosis_request *request, hl_error *err);

#endif
