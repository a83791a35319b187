/* Keeps an input's unfinished errands, the one that was last worked on first. */
#include "sim/viewer/timeline/errand.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEPT = 2,            /* each may hold as much memory as a command */
    TURN_RUNS = 1 << 19, /* some hundredths of a second */
    /* Turns grow longer, so that errands end even if several pages keep pushing them out. */
    TURNS_PER_GROWTH = 256,
};

typedef struct kept_errand {
    const hl_errand_kind *kind; /* NULL if the place is free */
    json_t *parameters;         /* without the turn */
    hl_errand errand;
    bool after_gap; /* another thread's batch was, since the last that was taken */
} kept_errand;

static void drop(kept_errand *kept)
{
    if (kept->kind && kept->errand.state)
        kept->kind->clear(kept->errand.state);
    free(kept->errand.state);
    hl_reader_close(kept->errand.reader);
    json_decref(kept->parameters);
    *kept = (kept_errand){0};
}

static hl_status make_places(void **out, hl_viewer_input *input, hl_error *err)
{
    (void)input;
    *out = calloc(KEPT, sizeof(kept_errand));
    return *out ? HL_OK : hl_fail_memory(err);
}

static void free_places(void *places)
{
    for (size_t i = 0; i < KEPT; i++)
        drop((kept_errand *)places + i);
    free(places);
}

/* Brings the question's errand to the front, or else a free place. */
static void bring_forward(kept_errand *places, const hl_errand_kind *kind,
                          const hl_question *question)
{
    json_t *parameters = json_deep_copy(question->parameters);
    json_object_del(parameters, "turn");
    size_t at = 0;
    while (at < KEPT && !(places[at].kind == kind && json_equal(places[at].parameters, parameters)))
        at++;
    if (at == KEPT) {
        at = places[0].kind ? KEPT - 1 : 0;
        drop(&places[at]);
        places[at] = (kept_errand){.kind = kind, .parameters = json_incref(parameters)};
    }
    json_decref(parameters);
    kept_errand found = places[at];
    memmove(places + 1, places, at * sizeof *places);
    places[0] = found;
}

static hl_status start(kept_errand *kept, hl_error *err)
{
    hl_errand *errand = &kept->errand;
    errand->window = hl_request_window(&errand->request);
    if (!(errand->state = calloc(1, kept->kind->state_size)))
        return hl_fail_memory(err);
    HL_TRY(kept->kind->start(errand, err));
    hl_window of_all = errand->window;
    of_all.thread = 0;
    return hl_reader_open(&errand->reader, errand->question->input->path, &of_all, err);
}

/*
 * HL_END once all is read. The thread is picked out here, so that other threads' runs count towards
 * the turn, and so that one that is absent from the range is no error.
 */
static hl_status read_on(kept_errand *kept, uint64_t runs, hl_error *err)
{
    for (uint64_t taken = 0; taken < runs;) {
        hl_batch batch;
        HL_TRY(hl_reader_next(kept->errand.reader, &batch, err));
        taken += batch.length;
        batch.after_gap |= kept->after_gap;
        bool wanted = !kept->errand.window.thread || batch.thread == kept->errand.window.thread;
        kept->after_gap = batch.after_gap && !wanted;
        if (wanted)
            HL_TRY(kept->kind->add(kept->errand.state, &batch, err));
    }
    return HL_OK;
}

static hl_status take_turn(kept_errand *kept, const hl_question *question, hl_error *err)
{
    uint64_t turn = UINT32_MAX;
    kept->errand.question = question;
    HL_TRY(hl_question_number(question, "turn", &turn, err));
    HL_TRY(hl_request_read_trace(&kept->errand.request, question, err));
    if (!kept->errand.state)
        HL_TRY(start(kept, err));
    return read_on(kept, (1 + (uint64_t)(uint32_t)turn / TURNS_PER_GROWTH) * TURN_RUNS, err);
}

hl_status hl_errand_answer(const hl_errand_kind *kind, const hl_question *question, json_t **answer,
                           hl_error *err)
{
    static const hl_derivation errands = {make_places, free_places};
    void *places;
    HL_TRY(hl_viewer_input_derive(question->input, &errands, &places, err));
    kept_errand *kept = places;
    bring_forward(kept, kind, question);
    hl_status status = take_turn(kept, question, err);
    if (status == HL_OK) {
        *answer = json_pack("{sf}", "progress", hl_reader_progress(kept->errand.reader));
        return HL_OK;
    }
    if (status == HL_END)
        status = kind->finish(&kept->errand, answer, err);
    drop(kept);
    return status;
}
