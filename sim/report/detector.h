/* How a detector's configuration and scores are described. docs/scores.md defines the scores. */
#ifndef HL_SIM_REPORT_DETECTOR_H
#define HL_SIM_REPORT_DETECTOR_H

#include "models/config/config.h"
#include "models/score/scores.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"

/* The type of a configuration in a table of fields. */
#define HL_CONFIG_TYPE "Record<string, number | boolean | string>"

extern const hl_fields hl_score_fields, hl_config_key_fields;

/* A new object with every key's value: a number, a boolean or a name. */
json_t *hl_json_config(const hl_config *config);

/* A new object with the configuration, its storage, and under `keys` a row for each key. */
json_t *hl_json_config_keys(const hl_config *config);

/* A new row of hl_score_fields. */
json_t *hl_json_scores(const hl_scores *scores);

#endif
