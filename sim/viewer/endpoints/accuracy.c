/* The endpoint "accuracy": what `explain` says of a trace, with `detect`'s scores and loops. */
#include "sim/viewer/endpoints/accuracy.h"

#include <stdlib.h>

#include "models/config/line.h"
#include "models/config/preset.h"
#include "sim/diagnosis/gather.h"
#include "sim/report/detector.h"
#include "sim/report/explanation.h"
#include "sim/report/field_table.h"
#include "sim/report/processes.h"
#include "sim/viewer/named_loops.h"
#include "sim/viewer/resumable.h"
#include "sim/viewer/whole_loops.h"

enum {
    HEAVIEST_PATHS = 500,
    WORST_PATHS = 100, /* of each cause, so many that lost most are listed however light */
};

// clang-format off
#define PATH(F) \
    F(path,           GROUP(hl_explained_path_fields), JSON, BY_CALLER) \
    F(weight,         COUNT, JSON, weight) \
    F(share,          SHARE, JSON, hl_json_share(weight, own->truth->total)) \
    F(detected_share, SHARE, JSON, hl_json_share(own->score.estimates[rank], estimates))
static HL_FIELDS(path_fields, PATH, .name = "AccuracyPath");

#define CHANGE(F) \
    F(change,    GROUP(hl_change_fields), JSON, BY_CALLER) \
    F(more_bits, INTEGER, JSON, (int64_t)hl_json_count_at(row, "storage_bits") - (int64_t)own_bits)
static HL_FIELDS(change_fields, CHANGE, .name = "AccuracyChange");

/* `losers` says of each cause how many paths lost most by it, listed or not.
 * `set` is what a command needs after --set for this detector; empty for the default one. */
#define ACCURACY(F) \
    F(explanation,    GROUP(hl_explanation_fields), JSON, BY_CALLER) \
    F(paths,          LIST(path_fields), JSON, describe_paths(e, symbols)) \
    F(distinct_paths, COUNT, JSON, own->truth->count) \
    F(set,            TEXT,  JSON, hl_json_text(hl_config_line_diff(&usual, config).text)) \
    F(losers,         ANY("Record<string, number>"), JSON, count_losers(e)) \
    F(naming,         OBJECT(hl_naming_fields), JSON, naming) \
    F(scores,         OBJECT(hl_score_fields), JSON, hl_json_scores(&own->scores)) \
    F(changes,        LIST(change_fields), JSON, BY_CALLER) \
    F(smaller,        LIST(change_fields), JSON, json_array()) \
    F(dropped,        COUNT, JSON, own->dropped)
static HL_FIELDS(accuracy_fields, ACCURACY, .name = "Accuracy");
// clang-format on

static json_t *describe_path(const hl_explanation *e, size_t rank, uint64_t estimates,
                             hl_symbols *symbols)
{
    const hl_outcome *own = e->trial.outcomes;
    uint64_t weight = own->truth->paths[rank].weight;
    json_t *row = hl_json_explained_path(e, rank, symbols);
    HL_SET_FIELDS(row, PATH);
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
    size_t worse[HL_CAUSE_COUNT] = {0};
    for (size_t i = 0; i < e->losers.count; i++) {
        size_t rank = e->losers.items[i];
        if (worse[hl_loss_main_cause(&e->losses[rank])]++ < WORST_PATHS && rank >= HEAVIEST_PATHS)
            json_array_append_new(rows, describe_path(e, rank, estimates, symbols));
    }
    return rows;
}

static json_t *count_losers(const hl_explanation *e)
{
    size_t counts[HL_CAUSE_COUNT] = {0};
    for (size_t i = 0; i < e->losers.count; i++)
        counts[hl_loss_main_cause(&e->losses[e->losers.items[i]])]++;
    json_t *by_name = json_object();
    for (unsigned cause = 0; cause < HL_CAUSE_COUNT; cause++)
        json_object_set_new(by_name, hl_cause_name((hl_cause)cause), hl_json_count(counts[cause]));
    return by_name;
}

typedef struct simulation {
    const hl_viewer_input *input;
    hl_resumable *turns;
    json_t *answer, *facts;
    hl_loop_truth loops; /* these two only while it runs */
    hl_hot_rows rows;
    hl_status status; /* of taking the explanation, with its message in *err */
    hl_error *err;
} simulation;

static void take_explanation(void *context, const hl_explanation *e)
{
    simulation *made = context;
    const hl_outcome *own = e->trial.outcomes;
    hl_symbols *symbols = made->input->symbols;
    const hl_config *config = made->input->config;
    hl_config usual;
    json_t *naming;
    made->status = hl_config_preset(&usual, "default", made->err);
    if (made->status == HL_OK)
        made->status = hl_named_loops_describe(&naming, made->input, &e->trial, &made->loops,
                                               &made->rows, made->err);
    if (made->status != HL_OK)
        return;
    made->answer = hl_json_explanation(e, config, 1, symbols);
    HL_SET_FIELDS(made->answer, ACCURACY);
}

/* The facts' changes are the explanation's, and then the smaller tables that a rule may quote. */
static void list_smaller(const simulation *made)
{
    const json_t *all = json_object_get(made->facts, "changes");
    for (size_t i = json_array_size(json_object_get(made->answer, "changes"));
         i < json_array_size(all); i++) {
        const json_t *change = json_array_get(all, i);
        json_t *row = hl_json_new_row(json_object_get(made->answer, "smaller"));
        for (const hl_field *field = hl_change_fields.items; field->key; field++)
            json_object_set(row, field->key, json_object_get(change, field->key));
        json_object_set(row, "set", json_object_get(change, "setting"));
    }
}

static void add_costs(const json_t *answer, const char *list)
{
    uint64_t own_bits = hl_json_count_at(answer, "storage_bits");
    const json_t *rows = json_object_get(answer, list);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        HL_SET_FIELDS(row, CHANGE);
    }
}

static void free_simulation(void *made)
{
    json_decref(((simulation *)made)->answer);
    json_decref(((simulation *)made)->facts);
    free(made);
}

static void take_progress(void *made, double done)
{
    hl_resumable_progress(((simulation *)made)->turns, done);
}

/* A report has the loops anyway. A server leaves them to the trial, which works in turns. */
static hl_status borrow_loops(hl_loop_truth *truth, hl_viewer_input *input, hl_error *err)
{
    const hl_loop_profile *whole;
    HL_TRY(hl_whole_loops_with_figures(input, &whole, err));
    truth->loops = whole->loops;
    return hl_code_graph_create(&truth->code, hl_loops_graph(truth->loops),
                                hl_loops_functions(truth->loops), truth->symbols, err);
}

static hl_status make_simulation(void **out, hl_viewer_input *input, hl_resumable *turns,
                                 hl_error *err)
{
    simulation *made = *out = malloc(sizeof *made);
    if (!made)
        return hl_fail_memory(err);
    *made = (simulation){input, turns, .facts = json_object(), .loops.symbols = input->symbols,
                         .err = err};
    hl_fact_source trace = {input->path,          .symbols = input->symbols,
                            .facts = made->facts, .progress = take_progress,
                            .context = made,      .loop_truth = &made->loops};
    trace.observer = hl_named_loops_watch(&made->rows, input->config);
    hl_status status = input->is_reported ? borrow_loops(&made->loops, input, err) : HL_OK;
    if (status == HL_OK)
        status = hl_gather_detector(&trace, input->config, take_explanation, err);
    if (input->is_reported)
        made->loops.loops = NULL;
    hl_loop_truth_clear(&made->loops);
    hl_hot_rows_free(&made->rows);
    status = status == HL_OK ? made->status : status;
    if (status != HL_OK) {
        free_simulation(made);
        return status;
    }
    list_smaller(made);
    add_costs(made->answer, "changes");
    add_costs(made->answer, "smaller");
    return HL_OK;
}

static const hl_resumable_kind kind = {HL_RESUMABLE_CACHE, make_simulation, free_simulation};

hl_status hl_detector_facts_of(const hl_api_request *request, json_t **facts, double *done,
                               hl_error *err)
{
    void *made;
    HL_TRY(hl_resumable_run(&kind, request, &made, done, err));
    *facts = made ? ((simulation *)made)->facts : NULL;
    return HL_OK;
}

static hl_status answer(const hl_api_request *request, json_t **out, hl_error *err)
{
    void *made;
    double done;
    HL_TRY(hl_resumable_run(&kind, request, &made, &done, err));
    *out = made ? json_incref(((simulation *)made)->answer) : json_pack("{sf}", "progress", done);
    return HL_OK;
}

const hl_endpoint hl_accuracy_endpoint = {
    .name = "accuracy",
    .kinds = HL_INPUT_TRACE,
    .answer = answer,
    .is_concurrent = true,
};
