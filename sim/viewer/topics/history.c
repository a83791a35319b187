/* The topic "history": what the detector did over a range of a trace. */
#include "sim/viewer/timeline/chart.h"
#include "sim/viewer/timeline/errand.h"
#include "sim/viewer/timeline/overview.h"
#include "sim/viewer/topics.h"

enum {
    COLUMNS = 512,
    MOST_COLUMNS = 2048,
    COLUMN_BYTES = 400, /* in a report; generous */
};

/* The table depends on all that came before, and on every thread. */
static hl_status start(hl_errand *errand, hl_error *err)
{
    uint64_t columns = COLUMNS;
    HL_TRY(hl_question_number(errand->question, "columns", &columns, err));
    if (columns < 2 || columns > MOST_COLUMNS)
        return hl_misuse(err, "columns: there can be 2 to %d", MOST_COLUMNS);
    hl_ruler ruler = hl_ruler_over(errand->request.from, errand->request.to, columns);
    errand->window = (hl_window){.count = hl_ruler_edge(ruler, ruler.columns)};
    return hl_history_start(errand->state, errand->question->input->config, ruler, err);
}

static hl_status add(void *history, const hl_batch *batch, hl_error *err)
{
    return hl_history_add(history, batch, err);
}

static hl_status finish(hl_errand *errand, json_t **out, hl_error *err)
{
    hl_viewer_input *input = errand->question->input;
    const hl_overview *overview;
    HL_TRY(hl_overview_of(input, &overview, err));
    HL_TRY(hl_history_finish(errand->state, err));
    HL_TRY(hl_chart_history(errand->state, &overview->namer, out, err));
    json_object_set_new(*out, "entries", hl_json_count(input->config->entries));
    return HL_OK;
}

static void clear(void *history)
{
    hl_history_free(history);
}

static hl_status answer(const hl_question *question, json_t **out, hl_error *err)
{
    static const hl_errand_kind kind = {sizeof(hl_history), start, add, finish, clear};
    return hl_errand_answer(&kind, question, out, err);
}

/* Each part would need the run up to it, so a report has just one, finer, history. */
static hl_status embed(hl_embedding *embedding, hl_viewer_input *input, hl_error *err)
{
    (void)input;
    int columns = MOST_COLUMNS;
    while (columns > 2 && (size_t)columns * COLUMN_BYTES > hl_embedding_room(embedding))
        columns /= 2;
    return hl_embed(embedding, json_pack("{si}", "columns", columns), NULL, err);
}

const hl_topic hl_history_topic = {
    .name = "history", .kinds = HL_INPUT_TRACE, .answer = answer, .embed = embed, .weight = 3};
