/*
 * The endpoint "loops": a trace's heaviest loops, as the command of that name gives them. After
 * them come the lighter loops that lie around those, so that every `parent` is listed.
 */
#include "sim/viewer/endpoints/loops.h"

#include <stdlib.h>

#include "sim/report/loops.h"
#include "sim/viewer/endpoint.h"
#include "sim/viewer/timeline/overview.h"

enum {
    LISTED_LOOPS = 500
};

static void free_loops(void *made)
{
    hl_trace_loops *all = made;
    free(all->ranking.paths.items);
    free(all);
}

static hl_status make_loops(void **out, hl_viewer_input *input, hl_error *err)
{
    const hl_overview *overview;
    const hl_loop_profile *loops;
    HL_TRY(hl_overview_of(input, &overview, err));
    HL_TRY(hl_whole_loops_with_figures(input, &loops, err));
    hl_trace_loops *all = *out = malloc(sizeof *all);
    if (!all)
        return hl_fail_memory(err);
    *all = (hl_trace_loops){.loops = loops, .profile = overview->bins.profile};
    hl_status status = hl_rank_paths(all->profile, HL_BY_COUNT, &(hl_code_filter){0},
                                     input->symbols, &all->ranking, err);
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

const hl_loop *hl_trace_loops_at(const hl_trace_loops *all, uint64_t head)
{
    for (size_t i = 0; i < all->loops->count; i++)
        if (all->loops->list[i].head == head)
            return &all->loops->list[i];
    return NULL;
}

static bool is_listed(const json_t *rows, const json_t *head)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (json_equal(json_object_get(json_array_get(rows, i), "head"), head))
            return true;
    return false;
}

/* A row that is added gets its turn too. */
static void add_parents(json_t *rows, const hl_trace_loops *all, hl_symbols *symbols)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *head = json_object_get(json_array_get(rows, i), "parent");
        if (json_is_null(head) || is_listed(rows, head))
            continue;
        const hl_loop *parent = hl_trace_loops_at(all, strtoull(json_string_value(head), NULL, 16));
        json_array_append_new(rows, hl_json_loop(all->loops, parent, symbols));
    }
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    const hl_trace_loops *all;
    HL_TRY(hl_trace_loops_of(request->input, &all, err));
    *out = hl_json_loops(all->loops, &(hl_code_filter){0}, LISTED_LOOPS, request->input->symbols);
    add_parents(json_object_get(*out, "loops"), all, request->input->symbols);
    return HL_OK;
}

const hl_endpoint hl_loops_endpoint = {
    .name = "loops",
    .kinds = HL_INPUT_TRACE,
    .answer = answer,
    .is_concurrent = true,
};
