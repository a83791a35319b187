/* Writes the Valgrind suppressions that hide one race. */
#ifndef HL_SIM_THREADS_RACES_SUPPRESSION_H
#define HL_SIM_THREADS_RACES_SUPPRESSION_H

#include "sim/threads/races/races.h"

/* Up to one entry for each access, in text that the races own; NULL if neither can be named. */
const char *hl_race_suppression(hl_races *races, const hl_race *race);

#endif
