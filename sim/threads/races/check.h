/* Runs a program, and all that it starts, under Helgrind or DRD. */
#ifndef HL_SIM_THREADS_RACES_CHECK_H
#define HL_SIM_THREADS_RACES_CHECK_H

#include "sim/threads/races/launch.h"
#include "sim/threads/races/races.h"

/*
 * Reads every process's XML into `races`, which is still to be finished. Returns when the program
 * and its descendants have ended; meanwhile it reaps every child of the calling process, and passes
 * signals that would end that process on to the program.
 */
hl_status hl_races_check(hl_races *races, const hl_race_check *check, hl_error *err);

#endif
