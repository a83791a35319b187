/*
 * The endpoints "range_paths", "range_loops" and "range_calls": what `profile`, `loops` and
 * `calltree` find in a range of a trace, by the same steps.
 */
#include <stdlib.h>

#include "sim/paths/calls.h"
#include "sim/paths/loop_profile.h"
#include "sim/paths/spinning.h"
#include "sim/report/paths.h"
#include "sim/viewer/endpoint.h"
#include "sim/viewer/timeline/job.h"
#include "sim/viewer/timeline/overview.h"

enum {
    TOP = 50,
    FINEST_CALL = 2000, /* a call with less than one in so many instructions is under a pixel */
};

static hl_symbols *symbols_of(const hl_job *job)
{
    return job->request->input->symbols;
}

typedef struct path_survey {
    hl_profile *profile;
    hl_trace_counts counts;
    hl_ranking ranking;
} path_survey;

static hl_status start_paths(hl_job *job, hl_error *err)
{
    return hl_profile_create(&((path_survey *)job->state)->profile, err);
}

static hl_status add_paths(void *state, const hl_batch *batch, hl_error *err)
{
    path_survey *found = state;
    HL_TRY(hl_trace_counts_add(&found->counts, batch, err));
    return hl_profile_add(found->profile, batch, err);
}

static json_t *describe_paths(const path_survey *found, const hl_chart_filter *filter,
                              const hl_namer *namer)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < found->ranking.paths.count && json_array_size(rows) < TOP; i++) {
        const hl_path *path = found->ranking.paths.items[i];
        if (!hl_chart_filter_passes(filter, found->profile, path, namer))
            continue;
        json_t *row = hl_legend_describe(found->profile, path, true, namer);
        json_object_set_new(row, "count", hl_json_count(path->count));
        json_object_set_new(row, "instructions", hl_json_count(path->instructions));
        json_array_append_new(rows, row);
    }
    return rows;
}

static hl_status finish_paths(hl_job *job, json_t **out, hl_error *err)
{
    path_survey *found = job->state;
    const hl_chart_filter *filter = &job->scope.filter;
    const hl_overview *overview;
    HL_TRY(hl_overview_of(job->request->input, &overview, err));
    HL_TRY(hl_trace_counts_finish(&found->counts, job->reader, &job->window, err));
    HL_TRY(hl_rank_paths(found->profile, HL_BY_INSTRUCTIONS, &filter->code, symbols_of(job),
                         &found->ranking, err));
    *out = json_pack("{so so so so}", "instructions", hl_json_count(found->counts.total.insns),
                     "path_instructions", hl_json_count(found->ranking.instructions),
                     "path_executions", hl_json_count(found->ranking.count), "paths",
                     describe_paths(found, filter, &overview->namer));
    return HL_OK;
}

static void clear_paths(void *state)
{
    path_survey *found = state;
    free(found->ranking.paths.items);
    hl_trace_counts_free(&found->counts);
    hl_profile_free(found->profile);
}

static hl_status answer_paths(const hl_api_request *request, json_t **out, hl_error *err)
{
    static const hl_job_kind kind = {sizeof(path_survey), start_paths, add_paths, finish_paths,
                                     clear_paths};
    return hl_job_answer(&kind, request, out, err);
}

static hl_status start_loops(hl_job *job, hl_error *err)
{
    return hl_loop_profile_start(job->state, err);
}

static hl_status add_loops(void *survey, const hl_batch *batch, hl_error *err)
{
    return hl_loop_profile_add(survey, batch, err);
}

static json_t *describe_loop(const hl_loop *loop, bool spins, hl_symbols *symbols)
{
    json_t *row =
        json_pack("{so so so so so so}", "id", hl_json_address(loop->head), "loop",
                  hl_json_address(loop->head), "instructions", hl_json_count(loop->instructions),
                  "inclusive", hl_json_count(loop->inclusive), "entries",
                  hl_json_count(loop->trips.entries), "trips", hl_json_count(loop->trips.total));
    json_object_set_new(row, "spins", json_boolean(spins));
    hl_json_add_brief_place(row, symbols, loop->head, loop->seen_at);
    return row;
}

static void list_loops(json_t *rows, const hl_job *job, bool spinning)
{
    const hl_loop_profile *found = job->state;
    const hl_chart_filter *filter = &job->scope.filter;
    hl_symbols *symbols = symbols_of(job);
    for (size_t i = 0; i < found->count && json_array_size(rows) < TOP; i++) {
        const hl_loop *loop = &found->list[i];
        if ((!filter->loop || filter->loop == loop->head) &&
            hl_code_filter_passes(&filter->code, symbols, loop->head, loop->seen_at) &&
            hl_loop_spins(found->loops, loop, symbols) == spinning)
            json_array_append_new(rows, describe_loop(loop, spinning, symbols));
    }
}

static hl_status finish_loops(hl_job *job, json_t **out, hl_error *err)
{
    hl_loop_profile *found = job->state;
    HL_TRY(hl_loop_profile_finish(found, job->reader, &job->window, err));
    json_t *rows = json_array();
    list_loops(rows, job, false);
    list_loops(rows, job, true);
    uint64_t inside = 0;
    for (size_t i = 0; i < found->count; i++)
        inside += found->list[i].instructions;
    *out = json_pack("{so so so}", "instructions", hl_json_count(found->counts.total.insns),
                     "loop_instructions", hl_json_count(inside), "loops", rows);
    return HL_OK;
}

static void clear_loops(void *survey)
{
    hl_loop_profile_free(survey);
}

static hl_status answer_loops(const hl_api_request *request, json_t **out, hl_error *err)
{
    static const hl_job_kind kind = {sizeof(hl_loop_profile), start_loops, add_loops, finish_loops,
                                     clear_loops};
    return hl_job_answer(&kind, request, out, err);
}

typedef struct call_survey {
    hl_calls *calls;
    hl_call_rows rows;
} call_survey;

static hl_status start_calls(hl_job *job, hl_error *err)
{
    return hl_calls_create(&((call_survey *)job->state)->calls, symbols_of(job), false, err);
}

static hl_status add_calls(void *state, const hl_batch *batch, hl_error *err)
{
    return hl_calls_add(((call_survey *)state)->calls, batch, err);
}

static json_t *describe_call(const hl_call_tree *tree, hl_call_row listed)
{
    const hl_call_node *node = &tree->nodes.items[listed.number];
    const hl_function_info *function = &tree->functions.functions.items[node->function];
    return json_pack(
        "{so so so so so so so}", "depth", hl_json_count(listed.depth), "thread",
        hl_json_count(node->thread), "label",
        listed.depth ? hl_json_text(function->label) : json_sprintf("thread %u", node->thread),
        "module", hl_json_text(function->module), "calls", hl_json_count(node->cost.calls),
        "inclusive", hl_json_count(node->cost.inclusive), "exclusive",
        hl_json_count(node->cost.exclusive));
}

static hl_status finish_calls(hl_job *job, json_t **out, hl_error *err)
{
    call_survey *found = job->state;
    const hl_call_tree *tree;
    HL_TRY(hl_calls_finish(found->calls, job->reader, &job->window, &tree, err));
    uint64_t instructions = hl_calls_instructions(found->calls);
    HL_TRY(hl_call_tree_list_nodes(tree, instructions / FINEST_CALL + 1, &found->rows, err));
    json_t *nodes = json_array();
    for (size_t i = 0; i < found->rows.count; i++)
        json_array_append_new(nodes, describe_call(tree, found->rows.items[i]));
    *out = json_pack("{so so}", "instructions", hl_json_count(instructions), "nodes", nodes);
    return HL_OK;
}

static void clear_calls(void *state)
{
    call_survey *found = state;
    free(found->rows.items);
    hl_calls_free(found->calls);
}

static hl_status answer_calls(const hl_api_request *request, json_t **out, hl_error *err)
{
    static const hl_job_kind kind = {sizeof(call_survey), start_calls, add_calls, finish_calls,
                                     clear_calls};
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
