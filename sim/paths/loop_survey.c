/* Feeds the loops and the census together. */
#include "sim/paths/loop_survey.h"

hl_status hl_loop_survey_start(hl_loop_survey *survey, hl_error *err)
{
    *survey = (hl_loop_survey){0};
    return hl_loops_create(&survey->loops, err);
}

hl_status hl_loop_survey_add(hl_loop_survey *survey, const hl_batch *batch, hl_error *err)
{
    HL_TRY(hl_census_add(&survey->census, batch, err));
    return hl_loops_add(survey->loops, batch, err);
}

hl_status hl_loop_survey_finish(hl_loop_survey *survey, const hl_reader *reader,
                                const hl_window *window, hl_error *err)
{
    HL_TRY(hl_census_finish(&survey->census, reader, window, err));
    return hl_loops_finish(survey->loops, &survey->list, &survey->count, err);
}

void hl_loop_survey_free(hl_loop_survey *survey)
{
    hl_census_free(&survey->census);
    hl_loops_free(survey->loops);
}
