/* What `diff` prints of two traces and of two dumps alike. */
#ifndef HL_SIM_CLI_DIFF_SCREEN_H
#define HL_SIM_CLI_DIFF_SCREEN_H

#include "sim/cli/support/table.h"
#include "sim/report/diff.h"

/*
 * Prints what hl_json_diff gave, which it may change, and warns of what weakens it. `total` names
 * what the totals count. `variant` is of hl_changed_path_fields.
 */
void cli_diff_print(json_t *document, cli_format format, const hl_diff_request *asked,
                    const hl_diff_summary *summary, const char *total, unsigned variant);

typedef enum cli_diff_table {
    CLI_DIFF_PATHS,
    CLI_DIFF_MEASURES,
    CLI_DIFF_FUNCTIONS,
    CLI_DIFF_LOOPS,
} cli_diff_table;

extern const char *const cli_diff_table_names[]; /* their keys in the result; ends in NULL */

/* Prints a table other than that of the paths, from the result for two traces. */
void cli_diff_print_csv(json_t *document, cli_diff_table table);

#endif
