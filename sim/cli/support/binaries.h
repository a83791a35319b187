/* --source-dir: copies of source files that have since been changed or moved. */
#ifndef HL_SIM_CLI_SUPPORT_BINARIES_H
#define HL_SIM_CLI_SUPPORT_BINARIES_H

#include "sim/cli/support/trace.h"
#include "traces/symbols/sources.h"

// clang-format off
#define CLI_SOURCE_OPTION(folder)                                                                  \
    {"source-dir", "DIR", "take source files from here, whatever their dates", cli_take_text,      \
     folder, 0}
// clang-format on

/* Fails unless it is NULL or names a folder. */
hl_status cli_check_source_folder(const char *folder, hl_error *err);

/* Warns of each source file whose text was withheld, and says why. */
void cli_warn_of_sources(const hl_sources *sources);

#endif
