/* How a run of `detect` is described. docs/commands/detect.md defines the keys. */
#ifndef HL_SIM_REPORT_DETECT_H
#define HL_SIM_REPORT_DETECT_H

#include "sim/engine/divergence.h"
#include "sim/engine/hot_rows.h"
#include "sim/engine/trial.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"
#include "traces/symbols/symbols.h"

enum {
    HL_MAX_ENGINES = 2,
    HL_USUAL_THRESHOLD = 1024, /* that an estimate crosses */
};

/* The trial has a point for each engine, and then the first engine again for each further seed. */
typedef struct hl_detect_run {
    hl_config config;
    hl_scoring scoring;
    const char *engines[HL_MAX_ENGINES]; /* "model", "rtl" or "systemc" */
    size_t engine_count;
    const char *user_model; /* its name, if it stood in for our model */
    hl_loop_truth loops;
    hl_trial trial; /* with details kept */
    hl_hot_rows rows;
    hl_verdict verdict;
    hl_divergence divergence; /* when the tables differ */
} hl_detect_run;

extern const hl_fields hl_detected_path_fields, hl_detected_loop_fields, hl_engine_fields,
    hl_interval_fields, hl_spread_fields;

/* A new object, whose lists have the `top` heaviest, or all for 0. `rows` must be of that many. */
json_t *hl_json_detect(const hl_detect_run *found, uint64_t top, hl_symbols *symbols);

/* A new array with its `loops` alone. */
json_t *hl_json_detected_loops(const hl_detect_run *found, hl_symbols *symbols);

/* A new object, with each score's spread over the first engine's seeds. */
json_t *hl_json_spread(const hl_trial *trial, size_t engine_count);

#endif
