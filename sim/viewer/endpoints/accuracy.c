/* The endpoint "accuracy": what `explain` says of a trace, with every score and the paths it kept.
 */
#include "sim/viewer/endpoints/accuracy.h"

#include <stdlib.h>

#include "sim/diagnosis/facts.h"
#include "sim/report/detector.h"
#include "sim/report/explanation.h"
#include "sim/viewer/endpoint.h"

enum {
    HEAVIEST_PATHS = 500,
    WORST_PATHS = 100, /* lighter ones are listed too, if they are among so many that lost most */
};

static json_t *describe_path(const hl_explanation *e, size_t rank, uint64_t estimates,
                             hl_symbols *symbols)
{
    const hl_outcome *own = e->trial.outcomes;
    uint64_t weight = own->truth->paths[rank].weight;
    json_t *row = hl_json_explained_path(e, rank, symbols);
    json_object_set_new(row, "weight", hl_json_count(weight));
    json_object_set_new(row, "share", hl_json_share(weight, own->truth->total));
    json_object_set_new(row, "detected_share",
                        hl_json_share(own->score.estimates[rank], estimates));
    return row;
}

static json_t *describe_paths(const hl_explanation *e, hl_symbols *symbols)
{
    const hl_outcome *own = e->trial.outcomes;
    uint64_t estimates = 0;
    for (size_t i = 0; i < own->score.credit_count; i++)
        estimates += own->score.credits[i].estimate;
    json_t *rows = json_array();
    for (size_t rank = 0; rank < own->truth->count && rank < HEAVIEST_PATHS; rank++)
        json_array_append_new(rows, describe_path(e, rank, estimates, symbols));
    for (size_t i = 0; i < e->losers.count && i < WORST_PATHS; i++)
        if (e->losers.items[i] >= HEAVIEST_PATHS)
            json_array_append_new(rows, describe_path(e, e->losers.items[i], estimates, symbols));
    return rows;
}

static json_t *describe(const hl_explanation *e, const hl_viewer_input *input)
{
    const hl_outcome *own = e->trial.outcomes;
    json_t *answer = hl_json_explanation(e, input->config, 1, input->symbols);
    json_object_set_new(answer, "paths", describe_paths(e, input->symbols));
    json_object_set_new(answer, "distinct_paths", hl_json_count(own->truth->count));
    json_object_set_new(answer, "scores", hl_json_scores(&own->scores));
    json_object_set_new(answer, "dropped", hl_json_count(own->dropped));
    return answer;
}

typedef struct simulation {
    const hl_viewer_input *input;
    json_t *answer, *facts;
} simulation;

static void take_explanation(void *context, const hl_explanation *explanation)
{
    simulation *made = context;
    made->answer = describe(explanation, made->input);
}

static void free_simulation(void *made)
{
    json_decref(((simulation *)made)->answer);
    json_decref(((simulation *)made)->facts);
    free(made);
}

static hl_status make_simulation(void **out, hl_viewer_input *input, hl_error *err)
{
    simulation *made = *out = malloc(sizeof *made);
    if (!made)
        return hl_fail_memory(err);
    *made = (simulation){input, .facts = json_object()};
    hl_examination trace = {input->path, .symbols = input->symbols, .facts = made->facts,
                            .context = made};
    hl_status status = hl_gather_detector(&trace, input->config, take_explanation, err);
    if (status != HL_OK)
        free_simulation(made);
    return status;
}

static const hl_cache_kind kind = {make_simulation, free_simulation};

hl_status hl_detector_facts_of(hl_viewer_input *input, json_t **facts, hl_error *err)
{
    void *made;
    HL_TRY(hl_viewer_input_cached(input, &kind, &made, err));
    *facts = ((simulation *)made)->facts;
    return HL_OK;
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    void *made;
    HL_TRY(hl_viewer_input_cached(request->input, &kind, &made, err));
    *out = json_incref(((simulation *)made)->answer);
    return HL_OK;
}

const hl_endpoint hl_accuracy_endpoint = {
    .name = "accuracy", .kinds = HL_INPUT_TRACE, .answer = answer};
