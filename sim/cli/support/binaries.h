/* --binary and --source-dir: copies of files that have since been changed, moved or stripped. */
#ifndef HL_SIM_CLI_SUPPORT_BINARIES_H
#define HL_SIM_CLI_SUPPORT_BINARIES_H

#include "sim/cli/support/trace.h"
#include "traces/symbols/sources.h"

// clang-format off
#define CLI_BINARY_OPTION(list)                                                                    \
    {"binary", "FILE", "a copy of a program or library as it was recorded; repeatable",            \
     cli_take_list, list, 0}
#define CLI_SOURCE_OPTION(folder)                                                                  \
    {"source-dir", "DIR", "take source files from here, whatever their dates", cli_take_text,      \
     folder, 0}
// clang-format on

/*
 * Offers each file to every trace's symbols. Fails if one is a copy of nothing that they recorded.
 */
hl_status cli_offer_binaries(const cli_list *paths, cli_trace *traces, size_t count, hl_error *err);

/* Fails unless it is NULL or names a folder. */
hl_status cli_check_source_folder(const char *folder, hl_error *err);

/* Warns of each source file whose text was withheld, and says why. */
void cli_warn_of_sources(const hl_sources *sources);

#endif
