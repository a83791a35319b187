/* The endpoint "history": what the detector did over a range of a trace. */
#include "sim/viewer/report_part.h"
#include "sim/viewer/timeline/chart.h"
#include "sim/viewer/timeline/job.h"
#include "sim/viewer/timeline/overview.h"

enum {
    COLUMNS = 512,
    MOST_COLUMNS = 2048,
    COLUMN_BYTES = 400, /* in a report; generous */
};

/* The table depends on all that came before, and on every thread. */
static hl_status start(hl_job *job, hl_error *err)
{
    uint64_t columns = COLUMNS;
    HL_TRY(hl_api_request_number(job->request, "columns", &columns, err));
    if (columns < 2 || columns > MOST_COLUMNS)
        return hl_misuse(err, "columns: there can be 2 to %d", MOST_COLUMNS);
    hl_time_grid grid = hl_time_grid_over(job->scope.from, job->scope.to, columns);
    job->window = (hl_window){.count = hl_time_grid_edge(grid, grid.columns)};
    return hl_history_start(job->state, job->request->input->config, grid, err);
}

static hl_status add(void *history, const hl_batch *batch, hl_error *err)
{
    return hl_history_add(history, batch, err);
}

static hl_status finish(hl_job *job, json_t **out, hl_error *err)
{
    hl_viewer_input *input = job->request->input;
    const hl_overview *overview;
    HL_TRY(hl_overview_of(input, &overview, err));
    HL_TRY(hl_history_finish(job->state, err));
    return hl_chart_history(job->state, &overview->namer, out, err);
}

static void clear(void *history)
{
    hl_history_free(history);
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    static const hl_job_kind kind = {sizeof(hl_history), start, add, finish, .clear = clear};
    hl_viewer_input *input = request->input;
    if (input->is_reported) {
        const hl_overview *overview;
        uint64_t columns = 0;
        HL_TRY(hl_overview_of(input, &overview, err));
        HL_TRY(hl_api_request_number(request, "columns", &columns, err));
        if (overview->history.tracker && columns == input->history_columns)
            return hl_chart_history(&overview->history, &overview->namer, out, err);
    }
    return hl_job_answer(&kind, request, out, err);
}

/* Each part would need the run up to it, so a report has just one, finer, history. */
static hl_status embed(hl_report_part *part, hl_viewer_input *input, hl_error *err)
{
    int columns = MOST_COLUMNS;
    while (columns > 2 && (size_t)columns * COLUMN_BYTES > part->room)
        columns /= 2;
    if (!input->history_columns) /* in the first rehearsal, which comes before the overview */
        input->history_columns = (size_t)columns;
    return hl_embed(part, json_pack("{si}", "columns", columns), err);
}

const hl_endpoint hl_history_endpoint = {
    .name = "history",
    .kinds = HL_INPUT_TRACE,
    .answer = answer,
    .embed = embed,
    .weight = 3,
    .is_concurrent = true,
};
