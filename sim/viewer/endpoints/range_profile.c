/*
 * The endpoints "range_paths", "range_loops" and "range_calls": what `profile`, `loops` and
 * `calltree` find in a range of a trace, by the same steps.
 */
#include <stdlib.h>

#include "sim/paths/call_listing.h"
#include "sim/paths/calls.h"
#include "sim/paths/loop_profile.h"
#include "sim/paths/spinning.h"
#include "sim/report/call_tree.h"
#include "sim/report/field_table.h"
#include "sim/viewer/endpoint.h"
#include "sim/viewer/timeline/job.h"
#include "sim/viewer/timeline/overview.h"

enum {
    TOP = 50
};

static const double FINEST_CALL = 0.05; /* percent; a call with less is under a pixel */

// clang-format off
#define PATH(F) \
    F(key,          GROUP(hl_legend_key_fields), JSON, BY_CALLER) \
    F(count,        COUNT, JSON, path->count) \
    F(instructions, COUNT, JSON, path->instructions) \
    F(share,        SHARE, JSON, hl_json_share(path->instructions, found->ranking.instructions))
static HL_FIELDS(path_fields, PATH, .name = "RangePath");

#define PATHS(F) \
    F(instructions,      COUNT, JSON, found->counts.total.insns) \
    F(path_instructions, COUNT, JSON, found->ranking.instructions) \
    F(path_executions,   COUNT, JSON, found->ranking.count) \
    F(paths,             LIST(path_fields), JSON, describe_paths(found, &overview->namer))
static HL_FIELDS(paths_fields, PATHS, .name = "RangePaths");

#define LOOP(F) \
    F(key,          GROUP(hl_legend_key_fields), JSON, BY_CALLER) \
    F(instructions, COUNT, JSON, loop->instructions) \
    F(share,        SHARE, JSON, hl_json_share(loop->instructions, found->counts.total.insns)) \
    F(mean_trips,   MEAN,  JSON, hl_json_share(loop->trips.total, loop->trips.entries))
static HL_FIELDS(loop_fields, LOOP, .name = "RangeLoop");

#define LOOPS(F) \
    F(instructions,      COUNT, JSON, found->counts.total.insns) \
    F(loop_instructions, COUNT, JSON, inside) \
    F(loops,             LIST(loop_fields), JSON, rows)
static HL_FIELDS(loops_fields, LOOPS, .name = "RangeLoops");
// clang-format on

static hl_symbols *symbols_of(const hl_job *job)
{
    return job->request->input->symbols;
}

typedef struct path_state {
    hl_profile *profile;
    hl_trace_counts counts;
    hl_ranking ranking;
} path_state;

static hl_status start_paths(hl_job *job, hl_error *err)
{
    return hl_profile_create(&((path_state *)job->state)->profile, err);
}

static hl_status add_paths(void *state, const hl_batch *batch, hl_error *err)
{
    path_state *found = state;
    HL_TRY(hl_trace_counts_add(&found->counts, batch, err));
    return hl_profile_add(found->profile, batch, err);
}

static json_t *describe_paths(const path_state *found, const hl_namer *namer)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < found->ranking.paths.count && json_array_size(rows) < TOP; i++) {
        const hl_path *path = found->ranking.paths.items[i];
        HL_SET_FIELDS(
            hl_legend_append_key(rows, hl_legend_key_of(found->profile, path, true, namer)), PATH);
    }
    return rows;
}

static hl_status finish_paths(hl_job *job, json_t **out, hl_error *err)
{
    path_state *found = job->state;
    const hl_overview *overview;
    HL_TRY(hl_overview_of(job->request->input, &overview, err));
    hl_code_filter filter = job->scope.filter.code;
    filter.loops = overview->namer.loops;
    HL_TRY(hl_trace_counts_finish(&found->counts, job->reader, &job->window, err));
    HL_TRY(hl_rank_paths(found->profile, HL_BY_INSTRUCTIONS, &filter, symbols_of(job),
                         &found->ranking, err));
    HL_SET_FIELDS(*out = json_object(), PATHS);
    return HL_OK;
}

static void clear_paths(void *state)
{
    path_state *found = state;
    free(found->ranking.paths.items);
    hl_trace_counts_free(&found->counts);
    hl_profile_free(found->profile);
}

static hl_status answer_paths(const hl_api_request *request, json_t **out, hl_error *err)
{
    static const hl_job_kind kind = {sizeof(path_state), start_paths, add_paths,
                                     finish_paths,       clear_paths, NULL};
    return hl_job_answer(&kind, request, out, err);
}

static hl_status start_loops(hl_job *job, hl_error *err)
{
    return hl_loop_profile_start(job->state, symbols_of(job), HL_LOOP_ITERATIONS, err);
}

static hl_status add_loops(void *loops, const hl_batch *batch, hl_error *err)
{
    return hl_loop_profile_add(loops, batch, err);
}

static void list_loops(json_t *rows, const hl_job *job, bool waiting)
{
    const hl_loop_profile *found = job->state;
    const hl_chart_filter *filter = &job->scope.filter;
    hl_symbols *symbols = symbols_of(job);
    for (size_t i = 0; i < found->count && json_array_size(rows) < TOP; i++) {
        const hl_loop *loop = &found->list[i];
        hl_legend_key key = {.loop = loop, .waiting = waiting, .symbols = symbols};
        if (hl_code_filter_passes_loop(&filter->code, symbols, loop) &&
            hl_loop_spins(found->loops, loop, symbols) == waiting)
            HL_SET_FIELDS(hl_legend_append_key(rows, key), LOOP);
    }
}

static hl_status finish_loops(hl_job *job, json_t **out, hl_error *err)
{
    hl_loop_profile *found = job->state;
    HL_TRY(hl_loop_profile_end_pass(found, job->reader, &job->window, err));
    if (!found->list)
        return HL_END;
    json_t *rows = json_array();
    list_loops(rows, job, false);
    list_loops(rows, job, true);
    uint64_t inside = 0;
    for (size_t i = 0; i < found->count; i++)
        inside += found->list[i].instructions;
    HL_SET_FIELDS(*out = json_object(), LOOPS);
    return HL_OK;
}

static void clear_loops(void *loops)
{
    hl_loop_profile_free(loops);
}

static double progress_of_loops(const void *found, double of_pass)
{
    return hl_loops_progress(((const hl_loop_profile *)found)->loops, of_pass);
}

static hl_status answer_loops(const hl_api_request *request, json_t **out, hl_error *err)
{
    static const hl_job_kind kind = {
        sizeof(hl_loop_profile), start_loops, add_loops, finish_loops, clear_loops,
        progress_of_loops};
    return hl_job_answer(&kind, request, out, err);
}

typedef struct call_state {
    hl_calls *calls;
    hl_call_listing listed;
} call_state;

static hl_status start_calls(hl_job *job, hl_error *err)
{
    return hl_calls_create(&((call_state *)job->state)->calls, symbols_of(job), false, err);
}

static hl_status add_calls(void *state, const hl_batch *batch, hl_error *err)
{
    return hl_calls_add(((call_state *)state)->calls, batch, err);
}

static hl_status finish_calls(hl_job *job, json_t **out, hl_error *err)
{
    call_state *found = job->state;
    const hl_call_tree *tree;
    HL_TRY(hl_calls_finish(found->calls, job->reader, &job->window, &tree, err));
    uint64_t instructions = hl_calls_instructions(found->calls);
    hl_call_query query = {job->scope.filter.code, .min_share = FINEST_CALL, .whole = instructions};
    HL_TRY(hl_call_listing_make(&found->listed, tree, &query, err));
    *out = hl_json_call_tree(found->listed.tree, &found->listed.rows, false, instructions);
    return HL_OK;
}

static void clear_calls(void *state)
{
    call_state *found = state;
    hl_call_listing_free(&found->listed);
    hl_calls_free(found->calls);
}

static hl_status answer_calls(const hl_api_request *request, json_t **out, hl_error *err)
{
    static const hl_job_kind kind = {sizeof(call_state), start_calls, add_calls,
                                     finish_calls,       clear_calls, NULL};
    return hl_job_answer(&kind, request, out, err);
}

static hl_status embed(hl_report_part *part, hl_viewer_input *input, hl_error *err)
{
    return hl_embed_statistics(part, hl_reader_length(input->reader).insns, err);
}

const hl_endpoint hl_range_paths_endpoint = {"range_paths", HL_INPUT_TRACE, answer_paths, embed,
                                             .weight = 1};
const hl_endpoint hl_range_loops_endpoint = {"range_loops", HL_INPUT_TRACE, answer_loops, embed,
                                             .weight = 1};
const hl_endpoint hl_range_calls_endpoint = {"range_calls", HL_INPUT_TRACE, answer_calls, embed,
                                             .weight = 3};
