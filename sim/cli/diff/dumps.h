/* `diff` of two table dumps. */
#ifndef HL_SIM_CLI_DIFF_DUMPS_H
#define HL_SIM_CLI_DIFF_DUMPS_H

#include "sim/cli/support/dump.h"
#include "sim/cli/support/table.h"
#include "sim/report/diff.h"

/* Sets *are if both files hold dumps. Fails if only one does. */
hl_status cli_diff_are_dumps(const char *const *paths, bool *are, hl_error *err);

/*
 * Compares and prints. BEFORE has the code and the number of AFTER unless it has its own. The
 * request's weight must be the dumps' own if `weight_is_given`.
 */
hl_status cli_diff_dumps(const char *const *paths, const cli_dump given[HL_SIDES],
                         hl_diff_request *asked, bool weight_is_given, cli_format format,
                         hl_error *err);

#endif
