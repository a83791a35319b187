/* Each input keeps its few most recently used unfinished jobs, the latest first. */
#include "sim/viewer/timeline/job.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEPT = 2,            /* each may hold as much memory as a command */
    TURN_RUNS = 1 << 19, /* some hundredths of a second */
    /* Turns grow longer, so that jobs end even if several pages keep pushing them out. */
    TURNS_PER_GROWTH = 256,
};

typedef struct kept_job {
    const hl_job_kind *kind; /* NULL if the slot is free */
    json_t *parameters;      /* without the turn */
    hl_job job;
    bool after_gap; /* a batch that was skipped came after a gap */
} kept_job;

hl_status hl_job_start(hl_job *job, const hl_job_kind *kind, hl_error *err)
{
    job->window = hl_scope_window(&job->scope);
    if (!(job->state = calloc(1, kind->state_size)))
        return hl_fail_memory(err);
    HL_TRY(kind->start(job, err));
    hl_window of_all = job->window;
    of_all.thread = 0;
    return hl_reader_open(&job->reader, job->request->input->path, &of_all, err);
}

hl_status hl_job_add(hl_job *job, const hl_job_kind *kind, const hl_batch *batch,
                     const hl_position *length, hl_error *err)
{
    if (kind->wants_counts && !job->passes)
        HL_TRY(length ? hl_trace_counts_add_length(&job->counts, batch, *length, err)
                      : hl_trace_counts_add(&job->counts, batch, err));
    return kind->add(job->state, batch, err);
}

hl_status hl_job_end_pass(hl_job *job, const hl_job_kind *kind, json_t **answer, hl_error *err)
{
    if (!job->passes++ && kind->wants_counts)
        HL_TRY(hl_trace_counts_finish(&job->counts, job->reader, &job->window, err));
    return kind->finish(job, answer, err);
}

void hl_job_clear(hl_job *job, const hl_job_kind *kind)
{
    if (kind && job->state)
        kind->clear(job->state);
    free(job->state);
    hl_trace_counts_free(&job->counts);
    hl_reader_close(job->reader);
    *job = (hl_job){0};
}

static void drop(kept_job *kept)
{
    hl_job_clear(&kept->job, kept->kind);
    json_decref(kept->parameters);
    *kept = (kept_job){0};
}

static hl_status make_slots(void **out, hl_viewer_input *input, hl_error *err)
{
    (void)input;
    *out = calloc(KEPT, sizeof(kept_job));
    return *out ? HL_OK : hl_fail_memory(err);
}

static void free_slots(void *slots)
{
    for (size_t i = 0; i < KEPT; i++)
        drop((kept_job *)slots + i);
    free(slots);
}

/* Brings the request's job to the front, or else a slot for it. */
static void bring_forward(kept_job *slots, const hl_job_kind *kind, const hl_api_request *request)
{
    json_t *parameters = json_deep_copy(request->parameters);
    json_object_del(parameters, "turn");
    size_t at = 0;
    while (at < KEPT && !(slots[at].kind == kind && json_equal(slots[at].parameters, parameters)))
        at++;
    if (at == KEPT) {
        at = slots[0].kind ? KEPT - 1 : 0;
        drop(&slots[at]);
        slots[at] = (kept_job){.kind = kind, .parameters = json_incref(parameters)};
    }
    json_decref(parameters);
    kept_job found = slots[at];
    memmove(slots + 1, slots, at * sizeof *slots);
    slots[0] = found;
}

/*
 * HL_END once all is read. The thread is picked out here, so that other threads' runs count towards
 * the turn, and so that one that is absent from the range is no error.
 */
static hl_status read_more(kept_job *kept, uint64_t runs, hl_error *err)
{
    for (uint64_t taken = 0; taken < runs;) {
        hl_batch batch;
        HL_TRY(hl_reader_next(kept->job.reader, &batch, err));
        taken += batch.length;
        batch.after_gap |= kept->after_gap;
        bool wanted = !kept->job.window.thread || batch.thread == kept->job.window.thread;
        kept->after_gap = batch.after_gap && !wanted;
        if (wanted)
            HL_TRY(hl_job_add(&kept->job, kept->kind, &batch, NULL, err));
    }
    return HL_OK;
}

static hl_status take_turn(kept_job *kept, const hl_api_request *request, hl_error *err)
{
    uint64_t turn = UINT32_MAX;
    kept->job.request = request;
    HL_TRY(hl_api_request_number(request, "turn", &turn, err));
    HL_TRY(hl_scope_read_trace(&kept->job.scope, request, err));
    if (!kept->job.state)
        HL_TRY(hl_job_start(&kept->job, kept->kind, err));
    return read_more(kept, (1 + (uint64_t)(uint32_t)turn / TURNS_PER_GROWTH) * TURN_RUNS, err);
}

static hl_status resume(kept_job *kept, const hl_api_request *request, json_t **answer,
                        hl_error *err)
{
    const hl_job_kind *kind = kept->kind;
    hl_status status = take_turn(kept, request, err);
    bool goes_on = status == HL_OK;
    while (status == HL_END && (status = hl_job_end_pass(&kept->job, kind, answer, err)) == HL_END)
        goes_on = (status = take_turn(kept, request, err)) == HL_OK;
    if (goes_on) {
        double done = hl_reader_progress(kept->job.reader);
        *answer = json_pack("{sf}", "progress",
                            kind->progress ? kind->progress(kept->job.state, done) : done);
        return HL_OK;
    }
    drop(kept);
    return status;
}

hl_status hl_job_answer(const hl_job_kind *kind, const hl_api_request *request, json_t **answer,
                        hl_error *err)
{
    static const hl_cache_kind jobs = {make_slots, free_slots};
    if (!hl_api_request_text(request, "turn"))
        return resume(&(kept_job){.kind = kind}, request, answer, err);
    void *slots;
    HL_TRY(hl_viewer_input_cached(request->input, &jobs, &slots, err));
    bring_forward(slots, kind, request);
    return resume(slots, request, answer, err);
}
