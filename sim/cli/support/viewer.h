/* What `view` and `report` share: their files, their options, and the warnings about them. */
#ifndef HL_SIM_CLI_SUPPORT_VIEWER_H
#define HL_SIM_CLI_SUPPORT_VIEWER_H

#include "sim/cli/support/binaries.h"
#include "sim/cli/support/config.h"
#include "sim/cli/support/dump.h"
#include "sim/viewer/document.h"
#include "sim/viewer/viewer.h"

/* Zero it first. */
typedef struct cli_viewer {
    cli_config chosen;
    cli_dump dump;
    hl_binaries *binaries;
    const char *source_folder, *process;
    const char *output;           /* the file that the command writes, if any */
    HL_ARRAY(hl_processes) runs;  /* one for each of `paths`; zeroed unless it is a trace */
    HL_ARRAY(const char *) paths; /* the files to show, and then NULL */
    hl_viewer viewer;
    hl_document document;
} cli_viewer;

#define CLI_VIEWER_OPTIONS(shown)                                                                  \
    CLI_CONFIG_OPTIONS(&(shown)->chosen), CLI_BINARY_OPTION(&(shown)->binaries),                   \
        CLI_SOURCE_OPTION(&(shown)->source_folder), CLI_PROCESS_OPTION(&(shown)->process),         \
        CLI_DUMP_OPTIONS(&(shown)->dump)

/* Parses the command line, and opens its operands. Close it even if this fails. */
hl_status cli_viewer_open(cli_viewer *shown, cli_call *call, const cli_option *options,
                          hl_error *err);

/*
 * Frees all, and returns `status`. If that is HL_OK, first warns of incomplete traces and of files
 * that gave no names.
 */
hl_status cli_viewer_close(cli_viewer *shown, hl_status status);

#endif
