/*
 * The endpoints "range_paths", "range_loops" and "range_calls": what `profile`, `loops` and
 * `calltree` find in a range of a trace, by the same steps. A report takes those of the whole run
 * from what its other answers need anyway.
 */
#include <stdlib.h>

#include "sim/paths/call_listing.h"
#include "sim/paths/calls.h"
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
    F(share,        SHARE, JSON, hl_json_share(path->instructions, ranking->instructions))
static HL_FIELDS(path_fields, PATH, .name = "RangePath");

#define PATHS(F) \
    F(instructions,      COUNT, JSON, counts->total.insns) \
    F(path_instructions, COUNT, JSON, ranking.instructions) \
    F(path_executions,   COUNT, JSON, ranking.count) \
    F(paths,             LIST(path_fields), JSON, list_paths(profile, &ranking, namer))
static HL_FIELDS(paths_fields, PATHS, .name = "RangePaths");

#define LOOP(F) \
    F(key,          GROUP(hl_legend_key_fields), JSON, BY_CALLER) \
    F(instructions, COUNT, JSON, loop->instructions) \
    F(share,        SHARE, JSON, hl_json_share(loop->instructions, counts->total.insns)) \
    F(mean_trips,   MEAN,  JSON, hl_json_share(loop->trips.total, loop->trips.entries))
static HL_FIELDS(loop_fields, LOOP, .name = "RangeLoop");

#define LOOPS(F) \
    F(instructions,      COUNT, JSON, counts->total.insns) \
    F(loop_instructions, COUNT, JSON, inside) \
    F(loops,             LIST(loop_fields), JSON, rows)
static HL_FIELDS(loops_fields, LOOPS, .name = "RangeLoops");
// clang-format on

static hl_symbols *symbols_of(const hl_job *job)
{
    return job->request->input->symbols;
}

/* The only parameter of a report's question about the whole run is the input. */
static bool is_whole_in_report(const hl_api_request *request)
{
    return request->input->is_reported && json_object_size(request->parameters) == 1;
}

/* A job's state. Each of the three has one of these. */
typedef struct statistic {
    hl_profile *profile;
    hl_loops *loops;
    hl_calls *calls;
} statistic;

static void clear(void *state)
{
    statistic *found = state;
    hl_profile_free(found->profile);
    hl_loops_free(found->loops);
    hl_calls_free(found->calls);
}

static hl_status start_paths(hl_job *job, hl_error *err)
{
    return hl_profile_create(&((statistic *)job->state)->profile, err);
}

static hl_status add_paths(void *state, const hl_batch *batch, hl_error *err)
{
    return hl_profile_add(((statistic *)state)->profile, batch, err);
}

static json_t *list_paths(const hl_profile *profile, const hl_ranking *ranking,
                          const hl_namer *namer)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < ranking->paths.count && json_array_size(rows) < TOP; i++) {
        const hl_path *path = ranking->paths.items[i];
        HL_SET_FIELDS(hl_legend_append_key(rows, hl_legend_key_of(profile, path, true, namer)),
                      PATH);
    }
    return rows;
}

static hl_status describe_paths(const hl_profile *profile, const hl_trace_counts *counts,
                                hl_code_filter filter, const hl_namer *namer, json_t **out,
                                hl_error *err)
{
    hl_ranking ranking = {0};
    filter.loops = namer->loops;
    hl_status status =
        hl_rank_paths(profile, HL_BY_INSTRUCTIONS, &filter, namer->symbols, &ranking, err);
    if (status == HL_OK)
        HL_SET_FIELDS(*out = json_object(), PATHS);
    free(ranking.paths.items);
    return status;
}

static hl_status finish_paths(hl_job *job, json_t **out, hl_error *err)
{
    statistic *found = job->state;
    const hl_overview *overview;
    HL_TRY(hl_overview_of(job->request->input, &overview, err));
    return describe_paths(found->profile, &job->counts, job->scope.filter.code, &overview->namer,
                          out, err);
}

static const hl_job_kind paths_job = {sizeof(statistic), start_paths, add_paths,
                                      finish_paths,      clear,       .wants_counts = true};

static hl_status answer_paths(const hl_api_request *request, json_t **out, hl_error *err)
{
    if (!is_whole_in_report(request))
        return hl_job_answer(&paths_job, request, out, err);
    const hl_overview *whole;
    HL_TRY(hl_overview_of(request->input, &whole, err));
    return describe_paths(whole->bins.profile, &whole->loops->counts, (hl_code_filter){0},
                          &whole->namer, out, err);
}

static hl_status start_loops(hl_job *job, hl_error *err)
{
    return hl_loops_create(&((statistic *)job->state)->loops, symbols_of(job), HL_LOOP_ITERATIONS,
                           err);
}

static hl_status add_loops(void *state, const hl_batch *batch, hl_error *err)
{
    return hl_loops_add(((statistic *)state)->loops, batch, err);
}

static void list_loops(json_t *rows, const hl_loops *loops, const hl_trace_counts *counts,
                       const hl_code_filter *filter, hl_symbols *symbols, bool waiting)
{
    size_t count;
    const hl_loop *list = hl_loops_list(loops, &count);
    for (size_t i = 0; i < count && json_array_size(rows) < TOP; i++) {
        const hl_loop *loop = &list[i];
        hl_legend_key key = {.loop = loop, .waiting = waiting, .symbols = symbols};
        if (hl_code_filter_passes_loop(filter, symbols, loop) &&
            hl_loop_spins(loops, loop, symbols) == waiting)
            HL_SET_FIELDS(hl_legend_append_key(rows, key), LOOP);
    }
}

static json_t *describe_loops(const hl_loops *loops, const hl_trace_counts *counts,
                              const hl_code_filter *filter, hl_symbols *symbols)
{
    json_t *answer = json_object(), *rows = json_array();
    list_loops(rows, loops, counts, filter, symbols, false);
    list_loops(rows, loops, counts, filter, symbols, true);
    size_t count;
    const hl_loop *list = hl_loops_list(loops, &count);
    uint64_t inside = 0;
    for (size_t i = 0; i < count; i++)
        inside += list[i].instructions;
    HL_SET_FIELDS(answer, LOOPS);
    return answer;
}

static hl_status finish_loops(hl_job *job, json_t **out, hl_error *err)
{
    hl_loops *loops = ((statistic *)job->state)->loops;
    HL_TRY(hl_loops_end_pass(loops, err));
    if (hl_loops_wants_pass(loops)) {
        hl_reader_rewind(job->reader);
        return HL_END;
    }
    *out = describe_loops(loops, &job->counts, &job->scope.filter.code, symbols_of(job));
    return HL_OK;
}

static double progress_of_loops(const void *state, double of_pass)
{
    return hl_loops_progress(((const statistic *)state)->loops, of_pass);
}

static const hl_job_kind loops_job = {sizeof(statistic),   start_loops, add_loops,
                                      finish_loops,        clear,       progress_of_loops,
                                      .wants_counts = true};

static hl_status answer_loops(const hl_api_request *request, json_t **out, hl_error *err)
{
    if (!is_whole_in_report(request))
        return hl_job_answer(&loops_job, request, out, err);
    const hl_loop_profile *whole;
    HL_TRY(hl_whole_loops_with_figures(request->input, &whole, err));
    *out =
        describe_loops(whole->loops, &whole->counts, &(hl_code_filter){0}, request->input->symbols);
    return HL_OK;
}

static hl_status start_calls(hl_job *job, hl_error *err)
{
    return hl_calls_create(&((statistic *)job->state)->calls, symbols_of(job), false, err);
}

static hl_status add_calls(void *state, const hl_batch *batch, hl_error *err)
{
    return hl_calls_add(((statistic *)state)->calls, batch, err);
}

static hl_status describe_calls(const hl_calls *calls, const hl_call_tree *tree,
                                hl_code_filter filter, json_t **out, hl_error *err)
{
    uint64_t instructions = hl_calls_instructions(calls);
    hl_call_query query = {filter, .min_share = FINEST_CALL, .whole = instructions};
    hl_call_listing listed = {0};
    hl_status status = hl_call_listing_make(&listed, tree, &query, err);
    if (status == HL_OK)
        *out = hl_json_call_tree(listed.tree, &listed.rows, false, instructions);
    hl_call_listing_free(&listed);
    return status;
}

static hl_status finish_calls(hl_job *job, json_t **out, hl_error *err)
{
    statistic *found = job->state;
    const hl_call_tree *tree;
    HL_TRY(hl_calls_finish(found->calls, job->reader, &job->window, &tree, err));
    return describe_calls(found->calls, tree, job->scope.filter.code, out, err);
}

static const hl_job_kind calls_job = {sizeof(statistic), start_calls, add_calls, finish_calls,
                                      .clear = clear};

static hl_status answer_calls(const hl_api_request *request, json_t **out, hl_error *err)
{
    if (!is_whole_in_report(request))
        return hl_job_answer(&calls_job, request, out, err);
    const hl_overview *whole;
    HL_TRY(hl_overview_of(request->input, &whole, err));
    return describe_calls(whole->calls, whole->call_tree, (hl_code_filter){0}, out, err);
}

static hl_status embed(hl_report_part *part, hl_viewer_input *input, hl_error *err)
{
    return hl_embed_statistics(part, hl_reader_length(input->reader).insns, err);
}

#define STATISTIC(what, share)                                                                     \
    {                                                                                              \
        "range_" #what, HL_INPUT_TRACE, answer_##what, embed,                                      \
            .weight = (share), .is_concurrent = true, .job = &what##_job                           \
    }

const hl_endpoint hl_range_paths_endpoint = STATISTIC(paths, 1);
const hl_endpoint hl_range_loops_endpoint = STATISTIC(loops, 1);
const hl_endpoint hl_range_calls_endpoint = STATISTIC(calls, 3);
