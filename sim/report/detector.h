/* A detector's configuration and scores. */
#ifndef HL_SIM_REPORT_DETECTOR_H
#define HL_SIM_REPORT_DETECTOR_H

#include "models/config/config.h"
#include "models/score/scores.h"
#include "sim/report/values.h"

/* Every key with its value: a number, a boolean or a name. */
json_t *hl_json_config(const hl_config *config);

/* One key for each of hl_score_kinds. */
json_t *hl_json_scores(const hl_scores *scores);

#endif
