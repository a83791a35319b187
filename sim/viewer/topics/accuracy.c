/* The topic "accuracy": what `explain` says of a trace, with every score and the paths it kept. */
#include "sim/json/detector.h"
#include "sim/json/explanation.h"
#include "sim/viewer/topics.h"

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

static hl_status explain(void **out, hl_viewer_input *input, hl_error *err)
{
    hl_trial_request how = {0};
    HL_TRY(hl_reader_open(&how.reader, input->path, NULL, err));
    hl_explanation explanation;
    hl_status status = hl_explain(&explanation, input->config, how, err);
    if (status == HL_OK)
        *out = describe(&explanation, input);
    hl_explanation_free(&explanation);
    hl_reader_close(how.reader);
    return status;
}

static void forget(void *answer)
{
    json_decref(answer);
}

static hl_status answer(const hl_question *question, json_t **out, hl_error *err)
{
    static const hl_derivation derivation = {explain, forget};
    void *made;
    HL_TRY(hl_viewer_input_derive(question->input, &derivation, &made, err));
    *out = json_incref(made);
    return HL_OK;
}

const hl_topic hl_accuracy_topic = {.name = "accuracy", .kinds = HL_INPUT_TRACE, .answer = answer};
