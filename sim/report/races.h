/* What Helgrind or DRD found, as `races --json` gives it. */
#ifndef HL_SIM_REPORT_RACES_H
#define HL_SIM_REPORT_RACES_H

#include "sim/report/fields.h"
#include "sim/report/values.h"
#include "sim/threads/races/races.h"

/*
 * A new result from finished races, which the caller owns. Its lists are in the order of the races'
 * own.
 */
json_t *hl_json_races(const hl_races *races);

/* The fields of the result itself, and of the rows in its lists. */
extern const hl_fields hl_race_check_fields, hl_race_fields, hl_race_access_fields,
    hl_race_frame_fields, hl_race_problem_fields;

#endif
