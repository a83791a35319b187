/* What Helgrind or DRD found, as `races --json` gives it. */
#ifndef HL_SIM_REPORT_RACES_H
#define HL_SIM_REPORT_RACES_H

#include "sim/report/values.h"
#include "sim/threads/races/races.h"

json_t *hl_json_races(const hl_races *races);

#endif
