/* Searches for the detector that best meets a target, by a few sweeps of the model. */
#ifndef HL_SIM_STUDY_TUNE_H
#define HL_SIM_STUDY_TUNE_H

#include "sim/study/axis.h"
#include "sim/study/setup.h"
#include "sim/study/sweep_runner.h"
#include "sim/study/trace_file.h"
#include "sim/study/tune_target.h"

typedef struct hl_tune_request {
    hl_tune_target target;
    hl_config start;
    bool pinned[HL_KEY_COUNT]; /* keys that keep their value in `start` */
    hl_trace_files traces;
    hl_setup setup;
    hl_runner runner;
} hl_tune_request;

typedef struct hl_tuning {
    hl_candidate best; /* always simulated; the nearest miss if none meets the target */
    size_t tried;      /* configurations */
    unsigned sweeps;
} hl_tuning;

/*
 * Searches, and succeeds even if the target cannot be met. Every point goes into `db`, and those
 * already there are not run again. Afterwards HL_IS_WANTED selects the points of the best design.
 */
hl_status hl_tune(hl_tuning *tuning, hl_database *db, const hl_tune_request *request,
                  hl_error *err);

#endif
