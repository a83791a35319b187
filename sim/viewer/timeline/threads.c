/* A run can have several processes. Of a trace, only its own is shown, since clocks differ. */
#include "sim/viewer/timeline/threads.h"

#include <stdlib.h>

#include "sim/threads/load.h"
#include "sim/threads/site_filter.h"

static hl_status load(void **out, hl_viewer_input *input, hl_error *err)
{
    hl_thread_run *run;
    HL_TRY(hl_thread_run_load(&run, input->paths.items, input->binaries,
                              HL_KEEP_LOCKS | HL_KEEP_PATH | HL_KEEP_ONE_TRACE, err));
    *out = run;
    return HL_OK;
}

static void unload(void *run)
{
    hl_thread_run_free(run);
}

bool hl_input_has_threads(const hl_viewer_input *input)
{
    return hl_event_source_of(input->path) != HL_EVENTS_NONE;
}

hl_status hl_input_threads(hl_viewer_input *input, hl_thread_run **run, hl_error *err)
{
    static const hl_cache_kind kind = {load, unload};
    if (!hl_input_has_threads(input))
        return hl_misuse(err, "%s was recorded without --sync", input->path);
    void *made;
    HL_TRY(hl_viewer_input_cached(input, &kind, &made, err));
    *run = made;
    return HL_OK;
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
    const hl_meta *meta = run->processes.items[run->threads.items[row].process].meta;
    return !input->reader || meta->origin.process == hl_reader_meta(input->reader)->origin.process;
}

hl_status hl_answer_about_threads(hl_threads_answer *answerer, const hl_api_request *request,
                                  json_t **answer, hl_error *err)
{
    hl_thread_run *run;
    uint64_t length;
    hl_scope scope;
    HL_TRY(hl_input_threads(request->input, &run, err));
    HL_TRY(hl_input_length(request->input, &length, err));
    HL_TRY(hl_scope_read(&scope, request, length, err));
    bool *rows = calloc(run->threads.count + 1, sizeof *rows);
    if (!rows)
        return hl_fail_memory(err);
    for (uint32_t i = 0; i < run->threads.count; i++)
        rows[i] = is_own(request->input, run, i) &&
                  (!scope.filter.thread || scope.filter.thread == hl_row_id(run, i));
    hl_site_filter sites = {.code = scope.filter.code};
    hl_selection selection = {scope.from, scope.to < length ? scope.to : UINT64_MAX, rows,
                              hl_site_filter_if_set(&sites)};
    hl_status status = answerer(run, &scope, &selection, answer, err);
    hl_site_filter_free(&sites);
    free(rows);
    return status;
}
