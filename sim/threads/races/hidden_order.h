/* Whether synchronisation that Helgrind and DRD cannot see could have ordered a race's accesses. */
#ifndef HL_SIM_THREADS_RACES_HIDDEN_ORDER_H
#define HL_SIM_THREADS_RACES_HIDDEN_ORDER_H

#include "sim/threads/races/machine_code.h"

/* Reads the program's files. False if they are gone. */
bool hl_race_may_be_ordered(const hl_races *races, hl_machine_code *code, const hl_race *race);

#endif
