/* The fields of each chosen interval, and of each engine's weighted means. */
#include "sim/report/weighted.h"

#include <string.h>

#include "sim/report/detector.h"
#include "sim/report/engine_fields.h"
#include "sim/report/field_table.h"

// clang-format off
#define SIMPOINT(F) \
    F(interval, COUNT, CSV SHOW(1, NULL), chosen->interval) \
    F(start,    COUNT, CSV SHOW(2, NULL), interval->start) \
    F(end,      COUNT, CSV,               interval->end) \
    F(weight,   REAL,  CSV SHOW(3, NULL), chosen->weight) \
    F(scores,   GROUP(hl_score_fields), CSV SHOW(4, NULL), \
      json_object_update_new(row, hl_json_scores(&interval->scores)))
HL_FIELDS(hl_simpoint_fields, SIMPOINT, .name = "SimPoint",
          .screen = "interval, start, weight, overlap, ceiling, precision, recall, count_error",
          .csv = "*, complete");

#define ENGINE(F) \
    HL_ENGINE_FIELDS(F) \
    F(intervals,    LIST(hl_simpoint_fields), JSON, list_intervals(found, trial, outcome))
HL_FIELDS(hl_weighted_engine_fields, ENGINE, .name = "WeightedEngine", .screen = HL_ENGINE_SCREEN);

#define OUTCOME(F, engine) F(engine, OBJECT(hl_weighted_engine_fields), JSON, \
    ONLY_IF(outcome_of(found, trial, #engine), \
            describe_engine(found, trial, outcome_of(found, trial, #engine))))
#define WEIGHTED(F) \
    F(config,         ANY(HL_CONFIG_TYPE), JSON, hl_json_config(&found->config)) \
    F(user_model,     TEXT,  JSON, ONLY_IF(found->user_model, found->user_model)) \
    F(storage_bits,   COUNT, JSON, trial->means.outcomes->storage_bits) \
    F(never_filled,   FLAG,  JSON, trial->means.outcomes->never_filled) \
    F(agree,          FLAG,  JSON, IF(found->verdict == HL_AGREE, true)) \
    F(interval_count, COUNT, JSON, trial->interval_count) \
    OUTCOME(F, model) OUTCOME(F, rtl) OUTCOME(F, systemc) \
    F(spread,         ANY("Record<string, Spread>"), JSON, \
      ONLY_IF(trial->means.outcome_count > found->engine_count, \
              hl_json_spread(&trial->means, found->engine_count)))
static HL_FIELDS(weighted_fields, WEIGHTED, .name = "WeightedDetect");
// clang-format on

/* NULL if that engine did not run. */
static const hl_outcome *outcome_of(const hl_detect_run *found, const hl_weighted_trial *trial,
                                    const char *engine)
{
    for (size_t i = 0; i < found->engine_count; i++)
        if (strcmp(found->engines[i], engine) == 0)
            return &trial->means.outcomes[i];
    return NULL;
}

static json_t *list_intervals(const hl_detect_run *found, const hl_weighted_trial *trial,
                              const hl_outcome *outcome)
{
    json_t *rows = json_array();
    const hl_simpoint *chosen = trial->chosen.items;
    for (size_t i = 0; i < outcome->intervals.count; i++) {
        const hl_interval *interval = &outcome->intervals.items[i];
        while (chosen->interval < interval->start / found->scoring.interval)
            chosen++;
        json_t *row = hl_json_new_row(rows);
        HL_SET_FIELDS(row, SIMPOINT);
    }
    return rows;
}

static json_t *describe_engine(const hl_detect_run *found, const hl_weighted_trial *trial,
                               const hl_outcome *outcome)
{
    json_t *row = json_object();
    HL_SET_FIELDS(row, ENGINE);
    return row;
}

json_t *hl_json_weighted(const hl_detect_run *found, const hl_weighted_trial *trial)
{
    json_t *result = json_object();
    HL_SET_FIELDS(result, WEIGHTED);
    return result;
}
