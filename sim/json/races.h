/* What Helgrind or DRD found, as `races --json` gives it. */
#ifndef HL_SIM_JSON_RACES_H
#define HL_SIM_JSON_RACES_H

#include "sim/json/values.h"
#include "sim/races/races.h"

json_t *hl_json_races(const hl_races *races);

#endif
