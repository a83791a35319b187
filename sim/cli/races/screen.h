/* Races for people to read. */
#ifndef HL_SIM_CLI_RACES_SCREEN_H
#define HL_SIM_CLI_RACES_SCREEN_H

#include "sim/threads/races/races.h"

/* Doubtful races get a line each, unless `all` asks for their stacks too. */
void cli_races_print(const hl_races *races, bool all);

#endif
