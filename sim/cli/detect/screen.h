/* What `detect` prints for people. */
#ifndef HL_SIM_CLI_DETECT_SCREEN_H
#define HL_SIM_CLI_DETECT_SCREEN_H

#include <stdio.h>

#include "sim/report/detect.h"

/* Prints a document from hl_json_detect, and adds to its rows what only the screen shows. */
void cli_detect_print(const hl_detect_run *found, json_t *document);

/* Says where model and RTL first differ. Only for a run in which they do. */
void cli_detect_print_divergence(const hl_detect_run *found, FILE *stream);

#endif
