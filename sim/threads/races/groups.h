/* Groups a tool's many reports into races and problems, and ranks those. */
#ifndef HL_SIM_THREADS_RACES_GROUPS_H
#define HL_SIM_THREADS_RACES_GROUPS_H

#include "sim/threads/races/races.h"

/*
 * Each adds a report to its group, which may be new, and returns the group's place in its array.
 * The place is void if the races are `exhausted` afterwards.
 */
size_t hl_races_add(hl_races *races, hl_race report);
size_t hl_races_add_problem(hl_races *races, hl_race_problem report);

/* Call once, after the last file. Reads the accesses' source lines, judges each race, and ranks
 * them. */
hl_status hl_races_finish(hl_races *races, hl_error *err);

#endif
