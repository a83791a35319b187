/* Runs the points that sim/study/sweep_plan.h has queued, from nothing but their rows. */
#ifndef HL_SIM_STUDY_SWEEP_RUNNER_H
#define HL_SIM_STUDY_SWEEP_RUNNER_H

#include "sim/engine/trial.h"
#include "sim/study/database.h"

/* Zeroed, it uses all cores and says nothing. */
typedef struct hl_runner {
    unsigned jobs;
    hl_notify *notify;
    void (*progress)(double fraction); /* of the queue */
} hl_runner;

/*
 * Stores the outcomes of each pass over a trace as soon as it ends. Whatever goes wrong with a
 * trace or an engine fails those points only. Adds the number of points tried to *ran.
 */
hl_status hl_runner_run(const hl_runner *runner, hl_database *db, int64_t *ran, hl_error *err);

#endif
