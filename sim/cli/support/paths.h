/* How every command profiles, filters and tabulates paths. */
#ifndef HL_SIM_CLI_SUPPORT_PATHS_H
#define HL_SIM_CLI_SUPPORT_PATHS_H

#include "sim/cli/support/trace.h"
#include "sim/paths/trace_counts.h"
#include "sim/report/paths.h"

/* Which paths a command is to profile. Zeroed, it asks for loops' paths, uncut. */
// clang-format off
#define CLI_PATH_RULE_OPTIONS(rule)                                                                \
    {"scope", "SCOPE", "loops (the default), or all for paths from entries and to returns too",    \
     cli_take_scope, (rule), 0},                                                                   \
    {"cut", "BITS", "end paths as cut_paths does with this many signature_bits", cli_take_cut,     \
     (rule), 0}
// clang-format on
hl_status cli_take_scope(void *path_rule, const char *text, hl_error *err);
hl_status cli_take_cut(void *path_rule, const char *text, hl_error *err);

/* Reads the trace's window into a new profile, which the caller frees even on failure. */
hl_status cli_profile_trace(cli_trace *trace, hl_path_rule rule, hl_profile **profile,
                            hl_error *err);

/* The same, and also fills in the zeroed counts. The caller frees those too. */
hl_status cli_profile_and_count(cli_trace *trace, hl_path_rule rule, hl_profile **profile,
                                hl_trace_counts *counts, hl_error *err);

/* Adds `shape` to a path's row: its outcomes, cut if they are long, with the legend's marks. */
void cli_add_shape(json_t *row);

#define CLI_SHAPE_LEGEND                                                                           \
    "T taken, N not taken; > ends at another head; * crosses into another function"

// clang-format off
#define CLI_FILTER_OPTIONS(filter)                                                                 \
    CLI_NAME_OPTIONS(filter, "only in this function, inlined or not; * and ? match")

#define CLI_NAME_OPTIONS(filter, function_help)                                                    \
    {"function", "NAME", function_help, cli_take_text, &(filter)->function, 0},                    \
    {"module", "NAME", "only in this program or library", cli_take_text, &(filter)->module, 0}

#define CLI_LOOP_OPTION(filter, help) {"loop", "HEAD", help, cli_take_loop, (filter), 0}
// clang-format on
hl_status cli_take_loop(void *code_filter, const char *text, hl_error *err);

/* Warns if the filter, which has a record, has passed nothing. `noun` is "path" or "loop". */
void cli_warn_of_empty_filter(const hl_code_filter *filter, const char *noun);

/* For the screen: says how much of a result is spinning, and relabels the rows that are. */
void cli_note_waiting(const json_t *document, json_t *rows);

#endif
