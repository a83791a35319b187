/* A run can have several processes. Of a trace, only its own is shown, since clocks differ. */
#include "sim/viewer/timeline/threads.h"

#include <stdlib.h>

#include "sim/viewer/thread_run.h"

bool hl_input_has_threads(const hl_viewer_input *input)
{
    return hl_event_source_of(input->path) != HL_EVENTS_NONE;
}

hl_status hl_input_threads(hl_viewer_input *input, hl_thread_run **run, hl_error *err)
{
    HL_TRY(hl_viewer_thread_run(input, run, err));
    return *run ? HL_OK : hl_misuse(err, "%s was recorded without --sync", input->path);
}

hl_status hl_input_length(hl_viewer_input *input, uint64_t *length, hl_error *err)
{
    hl_thread_run *run = NULL;
    if (!input->reader)
        HL_TRY(hl_input_threads(input, &run, err));
    *length = run ? run->length : hl_reader_length(input->reader).insns;
    return HL_OK;
}

static bool is_own(const hl_viewer_input *input, const hl_thread_run *run, uint32_t row)
{
    const hl_meta *meta = run->processes.items[run->rows.items[row].process].meta;
    return !input->reader || meta->origin.process == hl_reader_meta(input->reader)->origin.process;
}

hl_status hl_answer_about_threads(hl_threads_answer *answerer, const hl_question *question,
                                  json_t **answer, hl_error *err)
{
    hl_thread_run *run;
    uint64_t length;
    hl_request request;
    HL_TRY(hl_input_threads(question->input, &run, err));
    HL_TRY(hl_input_length(question->input, &length, err));
    HL_TRY(hl_request_read(&request, question, length, err));
    bool *rows = calloc(run->rows.count + 1, sizeof *rows);
    if (!rows)
        return hl_fail_memory(err);
    for (uint32_t i = 0; i < run->rows.count; i++)
        rows[i] = is_own(question->input, run, i) &&
                  (!request.focus.thread || request.focus.thread == hl_row_id(run, i));
    hl_selection selection = {request.from, request.to < length ? request.to : UINT64_MAX, rows};
    hl_status status = answerer(run, &request, &selection, answer, err);
    free(rows);
    return status;
}
