/* Shows the hot paths inside critical sections. */
#ifndef HL_SIM_CLI_SUPPORT_SECTIONS_H
#define HL_SIM_CLI_SUPPORT_SECTIONS_H

#include "sim/json/sections.h"

/* Takes what hl_json_sections gives, or NULL. */
void cli_print_sections(const json_t *sections);

#endif
