/*
 * Takes a batch through the lanes and the buffer, and gives what is left of it to the former.
 *
 * Any branch of a run can be lost, so runs are taken apart, and the former gets a run for each
 * branch. That is several times slower than whole runs, and the front end does without it when
 * branches come singly to a single lane.
 */
#ifndef HL_MODELS_DETECTOR_INTAKE_H
#define HL_MODELS_DETECTOR_INTAKE_H

#include "models/detector/clock.h"

typedef struct hl_intake hl_intake;

/* The branches that reach the former. */
typedef struct hl_admitted {
    const hl_batch *stretches; /* in order; one that follows a flush has `after_gap` */
    size_t stretch_count;
    size_t length;               /* of all stretches together */
    const hl_branch_time *times; /* for each of those runs: `arrived` is at the former */
} hl_admitted;

/* Whether two branches can retire in one cycle, or there is a buffer to delay them. */
static inline bool hl_intake_is_needed(const hl_config *config)
{
    return config->ipc > HL_IPC_UNIT || config->retire_width > 1;
}

/* The same detector with one lane, beside a processor so slow that no branch is lost. */
static inline hl_config hl_intake_bypassed(hl_config config)
{
    config.ipc = HL_IPC_UNIT;
    config.retire_width = 1;
    return config;
}

/* The caller frees *out, which is NULL on failure. */
hl_status hl_intake_create(hl_intake **out, const hl_config *config, hl_error *err);

/*
 * Takes the trace's next batch. *admitted is valid until the next call, and as long as the batch.
 * Fails only when memory runs out.
 */
hl_status hl_intake_take(hl_intake *intake, const hl_batch *batch, hl_admitted *admitted,
                         hl_error *err);

/* The cycle in which the latest branch to reach the former did so. */
uint64_t hl_intake_last_cycle(const hl_intake *intake);

/* How many branches have found no lane, or the buffer full. */
uint64_t hl_intake_lost(const hl_intake *intake);

void hl_intake_free(hl_intake *intake); /* accepts NULL */

#endif
