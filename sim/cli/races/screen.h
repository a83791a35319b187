/* Races for people to read. */
#ifndef HL_SIM_CLI_RACES_SCREEN_H
#define HL_SIM_CLI_RACES_SCREEN_H

#include "sim/report/races.h"

/*
 * Prints finished races. `result` is what hl_json_races made of them, and its rows gain keys.
 * Doubtful races get a line each, unless `all` asks for their stacks too.
 */
void cli_races_print(const hl_races *races, const json_t *result, bool all);

#endif
