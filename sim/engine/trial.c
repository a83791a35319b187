/*
 * Goes through the trace a round at a time. In each step, all of these run side by side:
 *
 *     every bank takes round r      the profile takes round r      the reader fills round r + 1
 */
#include "sim/engine/trial.h"

#include <stdlib.h>

#include "sim/engine/feed.h"
#include "sim/engine/jury.h"

typedef struct hl_trial_parts {
    hl_banks banks;
    hl_jury *jury;
} hl_trial_parts;

typedef struct result {
    hl_status status;
    hl_error err;
} result;

typedef struct run {
    const hl_trial_request *request;
    hl_profile *profile;
    hl_banks *banks;
    hl_pool *pool;
    hl_feed feed;
    hl_round rounds[2], *current, *next;
    result profiled, filled;
} run;

static void start_bank(void *context, size_t number)
{
    run *r = context;
    hl_bank_start(&r->banks->all.items[number], r->request->notify);
}

static void do_task(void *context, size_t number)
{
    run *r = context;
    const hl_batch *batches = r->current->batches.items;
    size_t count = r->current->batches.count;
    if (number < r->banks->all.count)
        hl_bank_add(&r->banks->all.items[number], batches, count);
    else if (number == r->banks->all.count)
        for (size_t i = 0; i < count && r->profiled.status == HL_OK; i++)
            r->profiled.status = hl_profile_add(r->profile, &batches[i], &r->profiled.err);
    else if (!r->current->is_last)
        r->filled.status = hl_feed_fill(&r->feed, r->next, &r->filled.err);
}

static hl_status pass_on(const result *from, hl_error *err)
{
    if (from->status != HL_OK)
        *err = from->err;
    return from->status;
}

static bool any_bank_works(const hl_banks *banks)
{
    for (size_t i = 0; i < banks->all.count; i++)
        if (banks->all.items[i].status == HL_OK)
            return true;
    return false;
}

static hl_status go_through(run *r, hl_jury *jury, hl_error *err)
{
    const hl_trial_request *request = r->request;
    hl_pool_run(r->pool, r->banks->all.count, start_bank, r);
    if (!any_bank_works(r->banks))
        return hl_jury_dismiss(jury, r->pool, err);
    for (unsigned step = 0; !r->current || !r->current->is_last; step++) {
        r->current = &r->rounds[step % 2];
        r->next = &r->rounds[(step + 1) % 2];
        hl_pool_run(r->pool, r->banks->all.count + 2, do_task, r);
        HL_TRY(pass_on(&r->profiled, err));
        HL_TRY(pass_on(&r->filled, err));
        if (r->current->mark)
            HL_TRY(hl_jury_pass_mark(jury, r->pool, r->current->mark, err));
        if (request->progress)
            request->progress(request->context, hl_reader_progress(request->reader));
    }
    return hl_jury_finish(jury, r->pool, err);
}

static hl_status prepare(hl_trial *trial, const hl_trial_request *request, unsigned jobs,
                         hl_error *err)
{
    trial->outcomes = calloc(request->point_count + 1, sizeof *trial->outcomes);
    hl_trial_parts *parts = trial->parts = calloc(1, sizeof *parts);
    if (!trial->outcomes || !parts)
        return hl_fail_memory(err);
    trial->outcome_count = request->point_count;
    HL_TRY(hl_profile_create(&trial->profile, err));
    HL_TRY(hl_banks_plan(&parts->banks, request->points, request->point_count, jobs, err));
    return hl_jury_create(&parts->jury, trial, request, &parts->banks, err);
}

hl_status hl_trial_run(hl_trial *trial, const hl_trial_request *request, hl_error *err)
{
    *trial = (hl_trial){0};
    unsigned jobs = request->jobs ? request->jobs : hl_core_count();
    HL_TRY(prepare(trial, request, jobs, err));
    run r = {
        .request = request,
        .profile = trial->profile,
        .banks = &trial->parts->banks,
        .feed = hl_feed_start(request->reader, &request->scoring),
    };
    size_t tasks = r.banks->all.count + 2;
    HL_TRY(hl_pool_create(&r.pool, jobs < tasks ? jobs : (unsigned)tasks, err));
    hl_status status = go_through(&r, trial->parts->jury, err);
    hl_pool_free(r.pool);
    hl_round_free(&r.rounds[0]);
    hl_round_free(&r.rounds[1]);
    return status;
}

hl_status hl_trial_first_failure(const hl_trial *trial, hl_error *err)
{
    for (size_t i = 0; i < trial->outcome_count; i++) {
        if (trial->outcomes[i].failure) {
            hl_error_set(err, "%s", trial->outcomes[i].failure);
            return trial->outcomes[i].status;
        }
    }
    return HL_OK;
}

void hl_trial_free(hl_trial *trial)
{
    for (size_t i = 0; i < trial->outcome_count; i++) {
        free(trial->outcomes[i].failure);
        free(trial->outcomes[i].intervals.items);
        hl_score_free(&trial->outcomes[i].score);
    }
    if (trial->parts) {
        hl_jury_free(trial->parts->jury);
        hl_banks_free(&trial->parts->banks);
    }
    free(trial->parts);
    free(trial->outcomes);
    hl_profile_free(trial->profile);
    *trial = (hl_trial){0};
}
