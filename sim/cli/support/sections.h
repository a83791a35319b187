/* The table of `locks` that shows the hot paths inside critical sections. */
#ifndef HL_SIM_CLI_SUPPORT_SECTIONS_H
#define HL_SIM_CLI_SUPPORT_SECTIONS_H

#include "sim/cli/support/answer.h"
#include "sim/report/sections.h"

/* The parts of a cli_section. */
extern const char *const cli_critical_section_keys[];
json_t *cli_critical_section_rows(const json_t *result);
void cli_print_critical_sections(const json_t *result, json_t *rows, bool asked);

#endif
