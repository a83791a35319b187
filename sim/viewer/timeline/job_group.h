/* Jobs that share one decoding of a trace, as those of a range and of its parts can. */
#ifndef HL_SIM_VIEWER_TIMELINE_JOB_GROUP_H
#define HL_SIM_VIEWER_TIMELINE_JOB_GROUP_H

#include "sim/viewer/timeline/job.h"

typedef struct hl_grouped_job {
    const hl_job_kind *kind;
    hl_api_request request; /* about all threads */
    json_t *answer;         /* NULL at first; the caller owns it */
} hl_grouped_job;

/*
 * Gives each job the answer that it would have alone. The range of the first must hold those of all
 * the others. After a failure some have no answer.
 */
hl_status hl_job_group_run(hl_grouped_job *jobs, size_t count, hl_error *err);

#endif
