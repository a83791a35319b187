/*
 * The topics "states" (a picture of what threads waited for in a range) and "range_threads" (what
 * `waits`, `locks` and `heap` find in it).
 */
#include "sim/viewer/timeline/states.h"
#include "sim/report/threads.h"
#include "sim/viewer/timeline/threads.h"
#include "sim/viewer/topics.h"

enum {
    MOST_CELLS = 1 << 16, /* with many rows, columns widen */
    FEWEST_COLUMNS = 16,
    MOST_WAITS = 4000,
    MOST_ARROWS = 300,
    TOP = 50,
};

static hl_status picture(hl_thread_run *run, const hl_request *request,
                         const hl_selection *selection, json_t **out, hl_error *err)
{
    size_t rows = request->focus.thread ? 1 : run->threads.count, columns = HL_PICTURE_COLUMNS;
    while (columns > FEWEST_COLUMNS && columns * rows > MOST_CELLS)
        columns /= 2;
    hl_states_request wanted = {hl_ruler_over(request->from, request->to, columns),
                                selection->threads, request->focus.code, MOST_WAITS, MOST_ARROWS};
    return hl_chart_states(run, &wanted, out, err);
}

static hl_status answer_states(const hl_question *question, json_t **out, hl_error *err)
{
    return hl_answer_about_threads(picture, question, out, err);
}

static hl_status embed_states(hl_embedding *embedding, hl_viewer_input *input, hl_error *err)
{
    static const char *const colours[] = {"state", NULL};
    uint64_t length;
    HL_TRY(hl_input_length(input, &length, err));
    return hl_input_has_threads(input) ? hl_embed_pictures(embedding, length, colours, err) : HL_OK;
}

static hl_status sum(hl_thread_run *run, const hl_request *request, const hl_selection *selection,
                     json_t **out, hl_error *err)
{
    (void)request;
    static hl_json_answer *const parts[] = {hl_json_add_threads, hl_json_add_waits,
                                            hl_json_add_locks, hl_json_add_messages,
                                            hl_json_add_heap};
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

static hl_status answer_sums(const hl_question *question, json_t **out, hl_error *err)
{
    return hl_answer_about_threads(sum, question, out, err);
}

static hl_status embed_sums(hl_embedding *embedding, hl_viewer_input *input, hl_error *err)
{
    uint64_t length;
    HL_TRY(hl_input_length(input, &length, err));
    return hl_input_has_threads(input) ? hl_embed_stretches(embedding, length, err) : HL_OK;
}

const hl_topic hl_states_topic = {"states", HL_INPUT_TRACE | HL_INPUT_EVENTS, answer_states,
                                  embed_states, .weight = 4};
const hl_topic hl_range_threads_topic = {"range_threads", HL_INPUT_TRACE | HL_INPUT_EVENTS,
                                         answer_sums, embed_sums, .weight = 2};
