/* What `detect` found, and its two forms. docs/commands/detect.md lists the JSON keys. */
#ifndef HL_SIM_CLI_DETECT_RESULT_H
#define HL_SIM_CLI_DETECT_RESULT_H

#include "sim/cli/support/trace.h"
#include "sim/engine/divergence.h"
#include "sim/engine/trial.h"

enum {
    CLI_MAX_ENGINES = 2
};

/* The trial has a point for each engine, and then the first engine again for each further seed. */
typedef struct cli_detection {
    hl_config config;
    hl_scoring scoring;
    const char *engines[CLI_MAX_ENGINES];
    size_t engine_count;
    const char *user_model; /* its name, if it stood in for our model */
    hl_trial trial;
    hl_verdict verdict;
    hl_divergence divergence; /* when the tables differ */
} cli_detection;

/* `paths` gets the `top` heaviest true paths, or all if that is 0. */
json_t *cli_detection_document(const cli_detection *found, const cli_trace *trace, uint64_t top);

/* Adds to the document's rows what only the screen shows. */
void cli_detection_print(const cli_detection *found, json_t *document);

void cli_detection_print_divergence(const cli_detection *found, FILE *stream);

#endif
