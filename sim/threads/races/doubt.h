/* Tells the races that may be false alarms, which the manual calls doubtful, from the sure ones. */
#ifndef HL_SIM_THREADS_RACES_DOUBT_H
#define HL_SIM_THREADS_RACES_DOUBT_H

#include "sim/threads/races/races.h"

/* Needs the accesses' source lines, and stacks that still have their annotation frames. */
hl_race_doubt hl_race_judge(const hl_race *race);

#endif
