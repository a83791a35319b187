/* What `detect` prints for people. */
#ifndef HL_SIM_CLI_DETECT_SCREEN_H
#define HL_SIM_CLI_DETECT_SCREEN_H

#include <stdio.h>

#include "sim/report/weighted.h"

/* Prints a document from hl_json_detect, and adds to its rows what only the screen shows. */
void cli_detect_print(const hl_detect_run *found, json_t *document);

/* Says where model and RTL first differ. Only for a run in which they do. */
void cli_detect_print_divergence(const hl_detect_run *found, FILE *stream);

/* The screen for SimPoint's intervals, from the result of hl_json_weighted. */
void cli_detect_print_weighted(const hl_detect_run *found, const hl_weighted_trial *trial,
                               json_t *document);

#endif
