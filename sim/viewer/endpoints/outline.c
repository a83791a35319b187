/* The endpoint "outline": a run's clock, its length, and the timeline's rows. */
#include <stdlib.h>

#include "sim/paths/processes.h"
#include "sim/report/thread_field_table.h"
#include "sim/report/threads.h"
#include "sim/viewer/endpoint.h"
#include "sim/viewer/timeline/overview.h"
#include "sim/viewer/timeline/threads.h"
#include "traces/format/per_thread.h"

// clang-format off
/* `runtime` marks MPI's own threads. `thread` is what the command line knows a row by, with
 * `process_number` if the run has several. */
#define ROW(F) \
    F(id,      COUNT, JSON, run ? hl_row_id(run, i) : i) \
    F(label,   TEXT,  JSON, run ? hl_json_text(thread->label) : json_sprintf("thread %u", i)) \
    F(runtime, FLAG,  JSON, ONLY_IF(run, thread->runtime)) \
    F(names,   GROUP(hl_thread_fields), JSON, ONLY_IF(run, hl_json_add_thread(row, run, i))) \
    F(thread,  COUNT, JSON, run ? thread->id : i) \
    F(process_number, TEXT, JSON, ONLY_IF(run && run->processes.count > 1, number_of(run, thread)))
static HL_FIELDS(row_fields, ROW, .name = "TimelineRow");

#define OUTLINE(F) \
    F(clock,      ONE_OF("instructions, nanoseconds"), JSON, \
      is_trace ? "instructions" : "nanoseconds") \
    F(length,     COUNT, JSON, length) \
    F(rows,       LIST(row_fields), JSON, rows) \
    F(has_states, FLAG,  JSON, hl_input_has_threads(input))
static HL_FIELDS(outline_fields, OUTLINE, .name = "Outline");
// clang-format on

static json_t *number_of(const hl_thread_run *run, const hl_thread *thread)
{
    hl_run_file file = {.place = run->processes.items[thread->process].meta->origin.place};
    return hl_json_text(file.place.recorder ? hl_process_number(&file).text : "");
}

/* Thread `i` of the run; or if that is NULL, the trace's thread of that number. */
static void add_row(json_t *rows, const hl_thread_run *run, uint32_t i)
{
    const hl_thread *thread = run ? &run->threads.items[i] : NULL;
    json_t *row = hl_json_new_row(rows);
    HL_SET_FIELDS(row, ROW);
}

static hl_status list_trace_rows(hl_viewer_input *input, json_t *rows, hl_error *err)
{
    const hl_overview *overview;
    HL_TRY(hl_overview_of(input, &overview, err));
    HL_PER_THREAD(bool) ran = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < overview->bins.amounts.count; i++)
        fits = hl_per_thread_get(&ran, overview->bins.amounts.items[i].thread) != NULL;
    fits = fits && hl_per_thread_sort(&ran);
    for (size_t i = 0; fits && i < ran.count; i++)
        add_row(rows, NULL, hl_per_thread_owner(&ran, i));
    hl_per_thread_free(&ran);
    return fits ? HL_OK : hl_fail_memory(err);
}

static hl_status list_event_rows(hl_viewer_input *input, json_t *rows, hl_error *err)
{
    hl_thread_run *run;
    HL_TRY(hl_input_threads(input, &run, err));
    for (uint32_t i = 0; i < run->threads.count; i++)
        add_row(rows, run, i);
    return HL_OK;
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    hl_viewer_input *input = request->input;
    bool is_trace = input->kind == HL_INPUT_TRACE;
    uint64_t length;
    HL_TRY(hl_input_length(input, &length, err));
    json_t *rows = json_array();
    HL_SET_FIELDS(*out = json_object(), OUTLINE);
    return (is_trace ? list_trace_rows : list_event_rows)(input, rows, err);
}

const hl_endpoint hl_outline_endpoint = {
    .name = "outline",
    .kinds = HL_INPUT_TRACE | HL_INPUT_EVENTS,
    .answer = answer,
    .essential = true,
    .is_concurrent = true,
};
