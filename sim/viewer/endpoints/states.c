/*
 * The endpoints "states" (a chart of what threads waited for in a range) and "range_threads" (what
 * `waits`, `locks` and `heap` find in it).
 */
#include "sim/viewer/timeline/states.h"
#include "sim/report/threads.h"
#include "sim/viewer/endpoint.h"
#include "sim/viewer/timeline/threads.h"

enum {
    MOST_WAITS = 4000,
    MOST_ARROWS = 300,
    TOP = 50,
};

static hl_status chart(hl_thread_run *run, const hl_scope *scope, const hl_selection *selection,
                       json_t **out, hl_error *err)
{
    size_t rows = scope->filter.thread ? 1 : run->threads.count, columns = HL_CHART_COLUMNS;
    while (columns > HL_FEWEST_COLUMNS && columns * rows > HL_CHART_CELLS)
        columns /= 2;
    hl_states_options wanted = {hl_time_grid_over(scope->from, scope->to, columns),
                                selection->threads,
                                scope->filter.code,
                                MOST_WAITS,
                                MOST_ARROWS,
                                scope->from,
                                scope->to,
                                scope->filter.thread != 0};
    return hl_chart_states(run, &wanted, out, err);
}

static hl_status answer_states(const hl_api_request *request, json_t **out, hl_error *err)
{
    return hl_answer_about_threads(chart, request, out, err);
}

static hl_status embed_states(hl_report_part *part, hl_viewer_input *input, hl_error *err)
{
    static const char *const colours[] = {"state", NULL};
    uint64_t length;
    HL_TRY(hl_input_length(input, &length, err));
    return hl_input_has_threads(input) ? hl_embed_charts(part, length, colours, err) : HL_OK;
}

static hl_status sum(hl_thread_run *run, const hl_scope *scope, const hl_selection *selection,
                     json_t **out, hl_error *err)
{
    (void)scope;
    static hl_json_part *const parts[] = {
        hl_json_add_threads,       hl_json_add_waits,    hl_json_add_locks, hl_json_add_regions,
        hl_json_add_critical_path, hl_json_add_messages, hl_json_add_heap};
    json_t *result = hl_json_thread_run(run, selection);
    hl_status status = HL_OK;
    for (size_t i = 0; i < HL_LENGTH(parts) && status == HL_OK; i++)
        status = parts[i](result, run, selection, TOP, err);
    json_object_del(result, "tree"); /* unbounded, and not shown */
    if (status == HL_OK)
        *out = json_incref(result);
    json_decref(result);
    return status;
}

static hl_status answer_sums(const hl_api_request *request, json_t **out, hl_error *err)
{
    return hl_answer_about_threads(sum, request, out, err);
}

static hl_status embed_sums(hl_report_part *part, hl_viewer_input *input, hl_error *err)
{
    uint64_t length;
    HL_TRY(hl_input_length(input, &length, err));
    return hl_input_has_threads(input) ? hl_embed_statistics(part, length, err) : HL_OK;
}

const hl_endpoint hl_states_endpoint = {"states", HL_INPUT_TRACE | HL_INPUT_EVENTS, answer_states,
                                        embed_states, .weight = 4};
const hl_endpoint hl_range_threads_endpoint = {"range_threads", HL_INPUT_TRACE | HL_INPUT_EVENTS,
                                               answer_sums, embed_sums, .weight = 2};
