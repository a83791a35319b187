/* The endpoint "loops": a trace's heaviest loops, as the command of that name gives them. */
#include "sim/viewer/endpoints/loops.h"

#include <stdlib.h>

#include "sim/report/loops.h"
#include "sim/viewer/endpoint.h"

enum {
    LISTED_LOOPS = 500
};

static void free_loops(void *made)
{
    hl_trace_loops *all = made;
    hl_loop_profile_free(&all->loops);
    hl_profile_free(all->profile);
    free(all->ranking.paths.items);
    free(all);
}

static hl_status read_loops(hl_trace_loops *all, hl_reader *reader, hl_symbols *symbols,
                            hl_error *err)
{
    HL_TRY(hl_loop_profile_start(&all->loops, symbols, HL_LOOP_FIGURES, err));
    HL_TRY(hl_profile_create(&all->profile, err));
    hl_batch batch;
    hl_status status;
    while ((status = hl_reader_next(reader, &batch, err)) == HL_OK) {
        HL_TRY(hl_loop_profile_add(&all->loops, &batch, err));
        HL_TRY(hl_profile_add(all->profile, &batch, err));
    }
    if (status != HL_END)
        return status;
    HL_TRY(hl_loop_profile_end_pass(&all->loops, reader, &(hl_window){0}, err));
    HL_TRY(hl_loop_profile_read(&all->loops, reader, &(hl_window){0}, NULL, NULL, err));
    return hl_rank_paths(all->profile, HL_BY_COUNT, &(hl_code_filter){0}, symbols, &all->ranking,
                         err);
}

static hl_status make_loops(void **out, hl_viewer_input *input, hl_error *err)
{
    hl_trace_loops *all = *out = calloc(1, sizeof *all);
    if (!all)
        return hl_fail_memory(err);
    hl_reader *reader = NULL;
    hl_status status = hl_reader_open(&reader, input->path, NULL, err);
    if (status == HL_OK)
        status = read_loops(all, reader, input->symbols, err);
    hl_reader_close(reader);
    if (status != HL_OK)
        free_loops(all);
    return status;
}

hl_status hl_trace_loops_of(hl_viewer_input *input, const hl_trace_loops **out, hl_error *err)
{
    static const hl_cache_kind kind = {make_loops, free_loops};
    void *made;
    HL_TRY(hl_viewer_input_cached(input, &kind, &made, err));
    *out = made;
    return HL_OK;
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    const hl_trace_loops *all;
    HL_TRY(hl_trace_loops_of(request->input, &all, err));
    *out = hl_json_loops(&all->loops, &(hl_code_filter){0}, LISTED_LOOPS, request->input->symbols);
    return HL_OK;
}

const hl_endpoint hl_loops_endpoint = {.name = "loops", .kinds = HL_INPUT_TRACE, .answer = answer};
