/* A trace's loops, with the totals that their shares are of. */
#ifndef HL_SIM_PATHS_LOOP_SURVEY_H
#define HL_SIM_PATHS_LOOP_SURVEY_H

#include "models/loops/loops.h"
#include "sim/paths/census.h"

typedef struct hl_loop_survey {
    hl_loops *loops;
    hl_census census;
    const hl_loop *list; /* heaviest first, once it is finished */
    size_t count;
} hl_loop_survey;

/* Free it even if this fails. */
hl_status hl_loop_survey_start(hl_loop_survey *survey, hl_error *err);
hl_status hl_loop_survey_add(hl_loop_survey *survey, const hl_batch *batch, hl_error *err);
hl_status hl_loop_survey_finish(hl_loop_survey *survey, const hl_reader *reader,
                                const hl_window *window, hl_error *err);
void hl_loop_survey_free(hl_loop_survey *survey); /* accepts a zeroed one */

#endif
