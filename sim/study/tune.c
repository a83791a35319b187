/*
 * A local search. A first sweep surveys table sizes. Then each round takes two sweeps: the
 * neighbours of the best configuration so far, which differ from it in one respect each; and the
 * combinations of those changes that are predicted to do best. It ends when a round gains nothing.
 *
 * If halving the stack and narrowing the counters each save bits and cost almost no overlap, the
 * second sweep tries both together, and the next round starts from there.
 */
#include "sim/study/tune.h"

#include <stdlib.h>

#include "models/config/storage.h"
#include "sim/study/sweep_plan.h"
#include "sim/study/tune_prediction.h"

enum {
    MAX_ROUNDS = 5
};

typedef struct search {
    const hl_tune_request *request;
    hl_database *db;
    hl_tuning *tuning;
    HL_ARRAY(hl_candidate) latest; /* one for each proposal of the last sweep */
    HL_ARRAY(int64_t) ids;         /* of their designs */
} search;

static hl_status plan(search *s, const hl_proposals *proposals, hl_error *err)
{
    hl_grid grid = {0};
    bool built = hl_array_extend(&s->ids, proposals->count);
    for (size_t i = 0; built && i < proposals->count; i++)
        built = hl_array_push(&grid.designs, (hl_grid_design){.point = {proposals->items[i].config,
                                                                        &hl_model_engine}});
    hl_status status = built ? hl_plan_grid(s->db, &grid, &s->request->traces, &s->request->setup,
                                            s->ids.items, err)
                             : hl_fail_memory(err);
    hl_grid_free(&grid);
    return status;
}

static hl_status take_failure(void *context, sqlite3_stmt *row, hl_error *err)
{
    (void)context;
    return hl_fail(err, "%s: %s", hl_row_text(row, 0), hl_row_text(row, 1));
}

static hl_status take_means(void *context, sqlite3_stmt *row, hl_error *err)
{
    (void)err;
    hl_candidate *candidate = context;
    candidate->overlap = sqlite3_column_double(row, 0);
    candidate->aliased = sqlite3_column_double(row, 1);
    candidate->drain_rate = sqlite3_column_double(row, 2);
    return HL_OK;
}

static hl_status read_candidate(search *s, const hl_config *config, int64_t design, hl_error *err)
{
    hl_candidate candidate = {*config, hl_config_storage(config).total, .design = design};
    HL_TRY(hl_database_each(s->db, take_means, &candidate, err,
                            "SELECT avg(overlap), avg(aliased), avg(drain_rate) FROM points"
                            " CROSS JOIN wanted ON point = id WHERE design = %lld",
                            (long long)design));
    hl_candidate *best = &s->tuning->best;
    if (!best->design || hl_tune_target_prefers(&s->request->target, &candidate, best))
        *best = candidate;
    HL_TRY(hl_database_run(s->db, err, "INSERT OR IGNORE INTO tried VALUES (%lld)",
                           (long long)design));
    s->tuning->tried += (size_t)sqlite3_changes(s->db->sql);
    return hl_array_push(&s->latest, candidate) ? HL_OK : hl_fail_memory(err);
}

static hl_status sweep(search *s, const hl_proposals *proposals, hl_error *err)
{
    int64_t queued, ran = 0;
    HL_TRY(plan(s, proposals, err));
    HL_TRY(hl_plan_queue(s->db, HL_WHOLE_SWEEP, &queued, err));
    s->tuning->sweeps += queued > 0;
    HL_TRY(hl_runner_run(&s->request->runner, s->db, &ran, err));
    HL_TRY(hl_database_each(s->db, take_failure, NULL, err,
                            "SELECT trace, reason FROM all_points WHERE status != 'done' AND %s",
                            HL_IS_WANTED));
    s->latest.count = 0;
    for (size_t i = 0; i < proposals->count; i++)
        HL_TRY(read_candidate(s, &proposals->items[i].config, s->ids.items[i], err));
    return HL_OK;
}

/* Drops proposals of over twice the limit on bits, but keeps the first, to have a start. */
static void drop_oversized(hl_proposals *proposals, uint64_t max_bits)
{
    size_t kept = 1;
    for (size_t i = 1; i < proposals->count; i++)
        if (!max_bits || hl_config_storage(&proposals->items[i].config).total / 2 <= max_bits)
            proposals->items[kept++] = proposals->items[i];
    proposals->count = kept;
}

static hl_status survey(search *s, hl_proposals *proposals, hl_error *err)
{
    const hl_tune_request *request = s->request;
    HL_TRY(hl_tune_survey(proposals, &request->start, request->pinned, err));
    if (!proposals->count) {
        if (hl_engine_check(&hl_rtl_engine, &request->start, err) != HL_OK) {
            hl_error_prefix(err, "the RTL can build nothing with these keys");
            return HL_MISUSE;
        }
        if (!hl_array_push(proposals, (hl_proposal){.config = request->start}))
            return hl_fail_memory(err);
    }
    drop_oversized(proposals, request->target.max_bits);
    return sweep(s, proposals, err);
}

/* One round. HL_END if it finds nothing better. */
static hl_status improve(search *s, hl_proposals *neighbours, hl_proposals *combinations,
                         hl_error *err)
{
    hl_candidate centre = s->tuning->best;
    neighbours->count = combinations->count = 0;
    HL_TRY(hl_tune_neighbours(neighbours, &centre.config, s->request->pinned, err));
    HL_TRY(sweep(s, neighbours, err));
    HL_TRY(hl_tune_predict(combinations, &s->request->target, &centre, neighbours, s->latest.items,
                           err));
    HL_TRY(sweep(s, combinations, err));
    return s->tuning->best.design == centre.design ? HL_END : HL_OK;
}

hl_status hl_tune(hl_tuning *tuning, hl_database *db, const hl_tune_request *request, hl_error *err)
{
    *tuning = (hl_tuning){0};
    HL_TRY(hl_database_run(db, err,
                           "DROP TABLE IF EXISTS temp.tried;"
                           "CREATE TEMP TABLE tried (design INTEGER PRIMARY KEY)"));
    search s = {.request = request, .db = db, .tuning = tuning};
    hl_proposals neighbours = {0}, combinations = {0};
    hl_status status = survey(&s, &neighbours, err);
    for (int round = 0; status == HL_OK && round < MAX_ROUNDS; round++)
        status = improve(&s, &neighbours, &combinations, err);
    if (status == HL_OK || status == HL_END)
        status =
            plan(&s, &(hl_proposals){&(hl_proposal){.config = tuning->best.config}, 1, 1}, err);
    free(neighbours.items);
    free(combinations.items);
    free(s.latest.items);
    free(s.ids.items);
    return status;
}
