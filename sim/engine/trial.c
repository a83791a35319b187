/*
 * Goes through the trace in rounds. In each, the groups of points, the exact profiles and the loop
 * finder all take the same batches, side by side.
 *
 * The scorer runs between rounds, if one ended at a boundary, and at the very end. The loop finder
 * needs several passes. It makes the early, quick ones alone, so that its slow one has company.
 */
#include "sim/engine/trial.h"

#include <stdlib.h>

#include "sim/engine/round.h"
#include "sim/engine/scorer.h"

typedef struct hl_trial_parts {
    hl_profile_set profiles;
    hl_point_groups groups;
    hl_scorer *scorer;
} hl_trial_parts;

typedef struct run {
    const hl_trial_request *request;
    const hl_profile_set *profiles;
    hl_point_groups *groups;
    hl_pool *pool;
    hl_round round;
    hl_loops *loops; /* NULL unless they are to be found */
    bool is_last_pass, is_warm;
} run;

static void start_group(void *context, size_t number)
{
    run *r = context;
    hl_point_group_start(&r->groups->all.items[number], r->request->notify);
}

static hl_status add_to_profiles(const hl_profile_set *profiles, const hl_batch *batch,
                                 hl_error *err)
{
    for (size_t i = 0; i < profiles->count; i++)
        HL_TRY(hl_profile_add(profiles->items[i], batch, err));
    return HL_OK;
}

/* The longest tasks should start first. Those of the groups lie between these. */
enum {
    FIND_LOOPS,
    FIRST_GROUP,
    OTHER_TASKS = FIRST_GROUP + 1 /* the last is for the profiles */
};

/* A group keeps its own failure, since the others go on. */
static hl_status do_task(void *context, size_t number, hl_error *err)
{
    run *r = context;
    const hl_batch *batches = r->round.batches.items;
    size_t count = r->round.batches.count;
    if (number == FIND_LOOPS)
        for (size_t i = 0; r->loops && r->is_warm && i < count; i++)
            HL_TRY(hl_loops_add(r->loops, &batches[i], err));
    else if (number - FIRST_GROUP < r->groups->all.count)
        hl_point_group_add(&r->groups->all.items[number - FIRST_GROUP], batches, count);
    else
        for (size_t i = 0; i < count; i++)
            HL_TRY(add_to_profiles(r->profiles, &batches[i], err));
    return HL_OK;
}

static bool any_group_works(const hl_point_groups *groups)
{
    for (size_t i = 0; i < groups->all.count; i++)
        if (groups->all.items[i].status == HL_OK)
            return true;
    return false;
}

static double progress_of(const run *r)
{
    double of_pass = hl_reader_progress(r->request->reader);
    return r->loops ? hl_loops_progress(r->loops, of_pass) : of_pass;
}

static hl_status make_pass(run *r, hl_scorer *scorer, hl_error *err)
{
    const hl_trial_request *request = r->request;
    r->is_last_pass = !r->loops || hl_loops_is_in_last_pass(r->loops);
    size_t tasks = r->is_last_pass ? r->groups->all.count + OTHER_TASKS : FIRST_GROUP;
    free(r->round.batches.items);
    r->round = hl_round_start(request->reader, &request->scoring);
    r->is_warm = !request->scoring.warmup;
    while (!r->round.is_last) {
        HL_TRY(hl_round_next(&r->round, err));
        HL_TRY(hl_pool_try(r->pool, tasks, do_task, r, err));
        r->is_warm |= r->round.boundary != 0;
        if (r->round.boundary && r->is_last_pass)
            HL_TRY(hl_scorer_pass_boundary(scorer, r->pool, r->round.boundary, err));
        if (request->progress)
            request->progress(request->context, progress_of(r));
    }
    return r->loops ? hl_loops_end_pass(r->loops, err) : HL_OK;
}

static hl_status go_through(run *r, hl_scorer *scorer, hl_error *err)
{
    hl_loop_truth *truth = r->request->loops;
    hl_pool_run(r->pool, r->groups->all.count, start_group, r);
    if (!any_group_works(r->groups))
        return hl_scorer_record_failures(scorer, r->pool, err);
    hl_point_groups_watch_first(r->groups, r->request->observer);
    if (truth && !truth->code) {
        hl_loop_truth_clear(truth);
        HL_TRY(hl_loops_create(&truth->loops, truth->symbols, HL_LOOP_ITERATIONS, err));
        r->loops = truth->loops;
    }
    HL_TRY(make_pass(r, scorer, err));
    while (r->loops && hl_loops_wants_pass(r->loops)) {
        hl_reader_rewind(r->request->reader);
        HL_TRY(make_pass(r, scorer, err));
    }
    if (truth && !truth->code)
        HL_TRY(hl_code_graph_create(&truth->code, hl_loops_graph(r->loops),
                                    hl_loops_functions(r->loops), truth->symbols, err));
    return hl_scorer_finish(scorer, r->pool, err);
}

static hl_status prepare(hl_trial *trial, const hl_trial_request *request, unsigned jobs,
                         hl_error *err)
{
    trial->outcomes = calloc(request->point_count + 1, sizeof *trial->outcomes);
    hl_trial_parts *parts = trial->parts = calloc(1, sizeof *parts);
    if (!trial->outcomes || !parts)
        return hl_fail_memory(err);
    trial->outcome_count = request->point_count;
    for (size_t i = 0; i < request->point_count; i++)
        HL_TRY(hl_profile_set_require(&parts->profiles,
                                      hl_config_path_rule(&request->points[i].config), err));
    if (!request->point_count)
        HL_TRY(hl_profile_set_require(&parts->profiles, (hl_path_rule){0}, err));
    trial->profile = parts->profiles.items[0];
    HL_TRY(hl_point_groups_plan(&parts->groups, request->points, request->point_count, jobs, err));
    hl_scorer_input input = {
        .points = request->points,
        .outcomes = trial->outcomes,
        .point_count = request->point_count,
        .groups = &parts->groups,
        .profiles = &parts->profiles,
        .loops = request->loops,
        .scoring = request->scoring,
        .keep_details = request->keep_details,
    };
    return hl_scorer_create(&parts->scorer, &input, err);
}

hl_status hl_trial_run(hl_trial *trial, const hl_trial_request *request, hl_error *err)
{
    *trial = (hl_trial){0};
    unsigned jobs = request->jobs ? request->jobs : hl_core_count();
    if (jobs == 1)
        hl_reader_use_one_thread(request->reader);
    HL_TRY(prepare(trial, request, jobs, err));
    run r = {
        .request = request,
        .profiles = &trial->parts->profiles,
        .groups = &trial->parts->groups,
    };
    size_t tasks = r.groups->all.count + OTHER_TASKS;
    HL_TRY(hl_pool_create(&r.pool, jobs < tasks ? jobs : (unsigned)tasks, err));
    hl_status status = go_through(&r, trial->parts->scorer, err);
    hl_pool_free(r.pool);
    free(r.round.batches.items);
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
        hl_naming_free(&trial->outcomes[i].naming);
    }
    if (trial->parts) {
        hl_scorer_free(trial->parts->scorer);
        hl_point_groups_free(&trial->parts->groups);
        hl_profile_set_free(&trial->parts->profiles);
    }
    free(trial->parts);
    free(trial->outcomes);
    *trial = (hl_trial){0};
}
