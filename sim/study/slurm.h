/* Runs the queue of a sweep as a Slurm job array. */
#ifndef HL_SIM_STUDY_SLURM_H
#define HL_SIM_STUDY_SLURM_H

#include <stdbool.h>

#include "sim/study/slurm_tasks.h"

typedef struct hl_slurm_request {
    uint64_t tasks;             /* at most; 0 for about one per trace and 256 designs */
    unsigned cores;             /* of each task; 0 for the cluster's default */
    const char *const *options; /* more for sbatch; ends in NULL, or is NULL */
} hl_slurm_request;

typedef struct hl_slurm_job {
    uint64_t id;
    int64_t tasks;
    bool capped; /* there would be more tasks if the cluster allowed them */
} hl_slurm_job;

/* Whether the job that was last submitted from this folder, to any cluster, has yet to end. */
hl_status hl_slurm_is_queued(const hl_tasks *tasks, bool *queued, hl_error *err);

/* Fails while it has. */
hl_status hl_slurm_check_idle(const hl_tasks *tasks, hl_error *err);

/*
 * Splits the queue, which must not be empty, among tasks, and submits them with sbatch. It does not
 * wait for them. The tasks' old files are replaced, so merge those first.
 */
hl_status hl_slurm_submit(hl_slurm_job *job, const hl_tasks *tasks, hl_database *db,
                          const hl_slurm_request *request, hl_error *err);

#endif
