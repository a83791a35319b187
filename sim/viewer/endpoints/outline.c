/* The endpoint "outline": a run's clock, its length, and the timeline's rows. */
#include <stdlib.h>

#include "sim/report/threads.h"
#include "sim/viewer/endpoint.h"
#include "sim/viewer/timeline/overview.h"
#include "sim/viewer/timeline/threads.h"

static hl_status list_trace_rows(hl_viewer_input *input, json_t *rows, hl_error *err)
{
    const hl_overview *overview;
    HL_TRY(hl_overview_of(input, &overview, err));
    HL_ARRAY(bool) ran = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < overview->bins.amounts.count; i++) {
        uint32_t thread = overview->bins.amounts.items[i].thread;
        if ((fits = hl_array_extend(&ran, (size_t)thread + 1)))
            ran.items[thread] = true;
    }
    for (size_t thread = 0; thread < ran.count; thread++)
        if (ran.items[thread])
            json_array_append_new(rows, json_pack("{so so so}", "id", hl_json_count(thread),
                                                  "label", json_sprintf("thread %zu", thread),
                                                  "thread", hl_json_count(thread)));
    free(ran.items);
    return fits ? HL_OK : hl_fail_memory(err);
}

static hl_status list_event_rows(hl_viewer_input *input, json_t *rows, hl_error *err)
{
    hl_thread_run *run;
    HL_TRY(hl_input_threads(input, &run, err));
    for (uint32_t i = 0; i < run->threads.count; i++) {
        json_t *row = json_pack("{so sb so}", "id", hl_json_count(hl_row_id(run, i)), "runtime",
                                run->threads.items[i].runtime, "label",
                                hl_json_text(run->threads.items[i].label));
        hl_json_add_thread(row, run, i);
        json_array_append_new(rows, row);
    }
    return HL_OK;
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    hl_viewer_input *input = request->input;
    bool is_trace = input->kind == HL_INPUT_TRACE;
    uint64_t length;
    HL_TRY(hl_input_length(input, &length, err));
    json_t *rows = json_array();
    hl_status status = (is_trace ? list_trace_rows : list_event_rows)(input, rows, err);
    if (status == HL_OK)
        *out = json_pack("{ss so sO sb}", "clock", is_trace ? "instructions" : "nanoseconds",
                         "length", hl_json_count(length), "rows", rows, "has_states",
                         hl_input_has_threads(input));
    json_decref(rows);
    return status;
}

const hl_endpoint hl_outline_endpoint = {.name = "outline",
                                         .kinds = HL_INPUT_TRACE | HL_INPUT_EVENTS,
                                         .answer = answer,
                                         .essential = true};
