/* What export does for an optimiser: it adds up any number of traces and dumps. */
#ifndef HL_SIM_CLI_EXPORT_TRAINING_H
#define HL_SIM_CLI_EXPORT_TRAINING_H

#include "sim/cli/support/dump.h"
#include "sim/cli/support/trace.h"
#include "sim/report/export/export.h"

typedef struct cli_training {
    const hl_exporter *exporter;
    const char *const *inputs; /* ends in NULL */
    const char *output;        /* NULL for standard output */
    const char *module;        /* NULL for the program */
    const hl_config *detector; /* to run on the traces; NULL for their exact counts */
    const cli_window *window;
    const cli_dump *dump;
} cli_training;

hl_status cli_export_training(const cli_training *asked, FILE *stream, hl_error *err);

#endif
