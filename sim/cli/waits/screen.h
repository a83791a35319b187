/* The tables of `waits`, as text. Each is a cli_section's `print`. */
#ifndef HL_SIM_CLI_WAITS_SCREEN_H
#define HL_SIM_CLI_WAITS_SCREEN_H

#include "sim/cli/support/answer.h"

void cli_waits_print_threads(const json_t *result, json_t *rows, bool asked);
void cli_waits_print_sites(const json_t *result, json_t *rows, bool asked);
void cli_waits_print_tree(const json_t *result, json_t *rows, bool asked);
void cli_waits_print_regions(const json_t *result, json_t *rows, bool asked);
void cli_waits_print_critical_path(const json_t *result, json_t *rows, bool asked);
void cli_waits_print_messages(const json_t *result, json_t *rows, bool asked);
void cli_waits_print_late_senders(const json_t *result, json_t *rows, bool asked);

#endif
