/*
 * Runs the exact profile and each engine on a thread of its own.
 *
 * Each has its own reader too. Decoding is cheap beside what they do with it, and this way none
 * ever waits for another.
 */
#include "sim/trial/trial.h"

#include <pthread.h>

/* One consumer's way through the trace. */
typedef struct pass {
    hl_reader *reader;
    hl_status (*add)(void *consumer, const hl_batch *batch, hl_error *err);
    void *consumer;
    void (*progress)(double fraction);
    hl_status status;
    hl_error err;
    pthread_t thread;
    bool threaded;
} pass;

static void *run_pass(void *argument)
{
    pass *p = argument;
    hl_batch batch;
    do {
        p->status = hl_reader_next(p->reader, &batch, &p->err);
        if (p->status == HL_OK)
            p->status = p->add(p->consumer, &batch, &p->err);
        if (p->progress)
            p->progress(hl_reader_progress(p->reader));
    } while (p->status == HL_OK);
    return NULL;
}

/* The first runs on this thread, and so does any that cannot get one of its own. */
static hl_status run_passes(pass *passes, size_t count, hl_error *err)
{
    for (size_t i = 1; i < count; i++)
        passes[i].threaded = pthread_create(&passes[i].thread, NULL, run_pass, &passes[i]) == 0;
    for (size_t i = 0; i < count; i++) {
        if (passes[i].threaded)
            pthread_join(passes[i].thread, NULL);
        else
            run_pass(&passes[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (passes[i].status != HL_END) {
            *err = passes[i].err;
            return passes[i].status;
        }
    }
    return HL_OK;
}

static hl_status add_to_profile(void *profile, const hl_batch *batch, hl_error *err)
{
    return hl_profile_add(profile, batch, err);
}

/* Passes are in the reverse order of engines, so the slowest is first and shows the progress. */
static hl_status prepare(hl_trial *trial, pass *passes, const hl_trial_request *request,
                         hl_error *err)
{
    size_t count = request->engine_count;
    HL_TRY(hl_profile_create(&trial->profile, err));
    passes[count] = (pass){.add = add_to_profile, .consumer = trial->profile};
    for (size_t i = 0; i < count; i++) {
        hl_trial_result *result = &trial->results[trial->result_count++];
        result->engine = request->engines[i];
        HL_TRY(result->engine->create(&result->detector, &request->config, request->notify, err));
        passes[count - 1 - i] = (pass){.add = result->engine->add, .consumer = result->detector};
    }
    passes[0].reader = request->reader;
    passes[0].progress = request->progress;
    for (size_t i = 1; i <= count; i++)
        HL_TRY(hl_reader_open(&passes[i].reader, request->trace, &request->window, err));
    return HL_OK;
}

static hl_status read_trace(hl_trial *trial, const hl_trial_request *request, hl_error *err)
{
    pass passes[1 + HL_MAX_ENGINES] = {0};
    hl_status status = prepare(trial, passes, request, err);
    if (status == HL_OK)
        status = run_passes(passes, 1 + request->engine_count, err);
    for (size_t i = 1; i <= HL_MAX_ENGINES; i++)
        hl_reader_close(passes[i].reader);
    return status;
}

static hl_status judge(hl_trial *trial, const hl_trial_request *request, hl_error *err)
{
    size_t entry;
    trial->verdict = HL_AGREE;
    if (hl_detection_agrees(&trial->results[0].detection, &trial->results[1].detection, &entry))
        return HL_OK;
    if (request->notify)
        request->notify("the tables differ; running again to find where they part");
    HL_TRY(hl_divergence_find(&trial->divergence, request->trace, &request->window,
                              &request->config, err));
    trial->verdict = trial->divergence.after_drops ? HL_UNDECIDED : HL_DISAGREE;
    return HL_OK;
}

hl_status hl_trial_run(hl_trial *trial, const hl_trial_request *request, hl_error *err)
{
    *trial = (hl_trial){0};
    HL_TRY(read_trace(trial, request, err));
    HL_TRY(hl_truth_build(&trial->truth, trial->profile, &request->config, err));
    for (size_t i = 0; i < trial->result_count; i++) {
        hl_trial_result *result = &trial->results[i];
        HL_TRY(result->engine->read(result->detector, &result->detection, err));
        HL_TRY(hl_score_compute(&result->score, &trial->truth, &result->detection, err));
    }
    return trial->result_count > 1 ? judge(trial, request, err) : HL_OK;
}

void hl_trial_free(hl_trial *trial)
{
    for (size_t i = 0; i < trial->result_count; i++) {
        hl_score_free(&trial->results[i].score);
        trial->results[i].engine->free(trial->results[i].detector);
    }
    hl_truth_free(&trial->truth);
    hl_profile_free(trial->profile);
    *trial = (hl_trial){0};
}
