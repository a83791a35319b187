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

/* Fails while the job that was last submitted from this folder has not ended. */
hl_status hl_slurm_check_idle(const hl_tasks *tasks, hl_error *err);

/* Deals out the queue, which is not empty. Merge the tasks' old files first. */
hl_status hl_slurm_submit(hl_slurm_job *job, const hl_tasks *tasks, hl_database *db,
                          const hl_slurm_request *request, hl_error *err);

#endif
