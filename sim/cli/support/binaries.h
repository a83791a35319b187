/* The --binary option: copies of recorded files that have since been rebuilt, moved or stripped. */
#ifndef HL_SIM_CLI_SUPPORT_BINARIES_H
#define HL_SIM_CLI_SUPPORT_BINARIES_H

#include "sim/cli/support/trace.h"

// clang-format off
#define CLI_BINARY_OPTION(list)                                                                    \
    {"binary", "FILE", "a copy of a program or library as it was recorded; repeatable",            \
     cli_take_list, list, 0}
// clang-format on

/* Offers each to every trace, and fails if one is of use to none. */
hl_status cli_offer_binaries(const cli_list *paths, cli_trace *traces, size_t count, hl_error *err);

#endif
