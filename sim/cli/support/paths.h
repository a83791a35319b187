/* How every command describes a path. */
#ifndef HL_SIM_CLI_SUPPORT_PATHS_H
#define HL_SIM_CLI_SUPPORT_PATHS_H

#include <jansson.h>

#include "models/profile/profile.h"
#include "sim/cli/support/trace.h"

/* Reads the trace's window into a new profile, which the caller frees even on failure. */
hl_status cli_profile_trace(cli_trace *trace, hl_profile **profile, hl_error *err);

json_t *cli_json_path_id(uint64_t id);

/*
 * Adds `function`, `module`, `offset`, `file` and `line` for an address; and for people, `label`
 * (never null) and `where` ("deflate.c:412", or else "gzip+0x4308").
 */
void cli_describe_address(json_t *row, hl_symbols *symbols, uint64_t address, uint64_t time);

/*
 * A row with `id`, `head`, `latch`, `outcomes`, `count`, `instructions`, `closed`,
 * `crosses_functions`, and the description of its head.
 */
json_t *cli_path_row(const hl_profile *profile, const hl_path *path, hl_symbols *symbols);

/* Adds `shape` to such a row, for tables: its outcomes, cut if long, with the legend's marks. */
void cli_add_shape(json_t *row);

#define CLI_SHAPE_LEGEND                                                                           \
    "T taken, N not taken; > ends at another head; * crosses into another function"

// clang-format off
#define CLI_FILTER_OPTIONS(filter)                                                                 \
    {"function", "NAME", "only in this function; * and ? match as in a shell", cli_take_text,      \
     &(filter)->function, 0},                                                                      \
    {"module", "NAME", "only in this program or library", cli_take_text, &(filter)->module, 0}
// clang-format on

#endif
