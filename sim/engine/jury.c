/*
 * Points that weigh and key paths alike have the same truth. They form a panel, which is one task:
 * so each truth is made once, and no more of them exist at a time than there are threads.
 */
#include "sim/engine/jury.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "models/score/growth.h"

typedef struct panel {
    HL_ARRAY(size_t) points;
    hl_truth truth;
    bool out_of_memory;
} panel;

typedef enum occasion {
    WARMED_UP,
    INTERVAL,
    OVERALL,
} occasion;

struct hl_jury {
    hl_trial *trial;
    hl_trial_request request;
    const hl_banks *banks;
    HL_ARRAY(panel) panels;
    HL_ARRAY(hl_reading) warm; /* by point: its table after the warm-up */
    occasion now;
    uint64_t start, end; /* of the current interval */
    size_t intervals;
};

static const hl_config *config_of(const hl_jury *jury, size_t point)
{
    return &jury->request.points[point].config;
}

static bool empanel(hl_jury *jury, size_t point)
{
    size_t p = 0;
    while (p < jury->panels.count &&
           !hl_truth_suits_both(config_of(jury, jury->panels.items[p].points.items[0]),
                                config_of(jury, point)))
        p++;
    return hl_array_extend(&jury->panels, p + 1) &&
           hl_array_push(&jury->panels.items[p].points, point);
}

hl_status hl_jury_create(hl_jury **out, hl_trial *trial, const hl_trial_request *request,
                         const hl_banks *banks, hl_error *err)
{
    hl_jury *jury = *out = malloc(sizeof *jury);
    if (!jury)
        return hl_fail_memory(err);
    *jury = (hl_jury){.trial = trial, .request = *request, .banks = banks};
    bool ok = hl_array_extend(&jury->warm, request->point_count);
    for (size_t i = 0; ok && i < request->point_count; i++)
        ok = empanel(jury, i);
    return ok ? HL_OK : hl_fail_memory(err);
}

static hl_status score_interval(const hl_jury *jury, hl_outcome *outcome, const hl_truth *truth,
                                const hl_detection *found, hl_error *err)
{
    hl_score score;
    hl_score_rules rules = {jury->request.scoring.top_k, .by_shares = true};
    HL_TRY(hl_score_compute(&score, truth, found, rules, err));
    hl_interval interval = {jury->start, jury->end, score.values};
    hl_score_free(&score);
    return hl_array_push(&outcome->intervals, interval) ? HL_OK : hl_fail_memory(err);
}

static hl_status score_overall(const hl_jury *jury, size_t point, const hl_truth *truth,
                               hl_detection found, hl_error *err)
{
    hl_outcome *outcome = &jury->trial->outcomes[point];
    outcome->storage_bits = found.storage_bits;
    outcome->cycles = found.cycles;
    outcome->dropped = found.dropped;
    outcome->distinct_paths = truth->count;
    outcome->never_filled = truth->count < found.entry_count;
    if (jury->request.keep_details) {
        outcome->truth = truth;
        outcome->detection = found;
    }
    hl_reading room = {0};
    hl_score_rules rules = {.top_k = jury->request.scoring.top_k};
    hl_status status = hl_reading_subtract(&found, &jury->warm.items[point], &room, err);
    if (status == HL_OK)
        status = hl_score_compute(&outcome->score, truth, &found, rules, err);
    outcome->scores = outcome->score.values;
    if (!jury->request.keep_details)
        hl_score_free(&outcome->score);
    free(room.items);
    return status;
}

static hl_status score_point(const hl_jury *jury, size_t point, const hl_truth *truth,
                             hl_error *err)
{
    hl_detection found;
    HL_TRY(hl_banks_read(jury->banks, point, &found, err));
    if (jury->now == OVERALL)
        return score_overall(jury, point, truth, found, err);
    if (jury->now == INTERVAL)
        return truth->total
                   ? score_interval(jury, &jury->trial->outcomes[point], truth, &found, err)
                   : HL_OK;
    /* A table that ages forgets the warm-up by itself. */
    return config_of(jury, point)->ageing ? HL_OK
                                          : hl_reading_take(&jury->warm.items[point], &found, err);
}

static void sit(void *context, size_t number)
{
    const hl_jury *jury = context;
    panel *p = &jury->panels.items[number];
    hl_error err;
    if (jury->now != WARMED_UP)
        p->out_of_memory = hl_truth_build(&p->truth, jury->trial->profile,
                                          config_of(jury, p->points.items[0]), &err) != HL_OK;
    for (size_t i = 0; i < p->points.count && !p->out_of_memory; i++) {
        hl_outcome *outcome = &jury->trial->outcomes[p->points.items[i]];
        if (outcome->failure)
            continue;
        outcome->status = score_point(jury, p->points.items[i], &p->truth, &err);
        if (outcome->status != HL_OK)
            p->out_of_memory = !(outcome->failure = strdup(err.message));
    }
    if (jury->now != OVERALL || !jury->request.keep_details)
        hl_truth_free(&p->truth);
}

static hl_status convene(hl_jury *jury, hl_pool *pool, occasion now, hl_error *err)
{
    jury->now = now;
    hl_pool_run(pool, jury->panels.count, sit, jury);
    for (size_t i = 0; i < jury->panels.count; i++)
        if (jury->panels.items[i].out_of_memory)
            return hl_fail_memory(err);
    return HL_OK;
}

hl_status hl_jury_pass_mark(hl_jury *jury, hl_pool *pool, uint64_t mark, hl_error *err)
{
    bool warming = mark == jury->request.scoring.warmup;
    if (!warming && ++jury->intervals > HL_MAX_INTERVALS)
        return hl_misuse(err, "an interval of %" PRIu64 " instructions makes more than %d of them",
                         jury->request.scoring.interval, HL_MAX_INTERVALS);
    jury->end = mark;
    HL_TRY(convene(jury, pool, warming ? WARMED_UP : INTERVAL, err));
    jury->start = mark;
    return hl_profile_restart(jury->trial->profile, !warming, err);
}

hl_status hl_jury_finish(hl_jury *jury, hl_pool *pool, hl_error *err)
{
    const hl_scoring *scoring = &jury->request.scoring;
    uint64_t end = hl_profile_clock(jury->trial->profile);
    if (jury->start < scoring->warmup)
        return hl_misuse(err, "a warm-up of %" PRIu64 " instructions leaves nothing of %" PRIu64,
                         scoring->warmup, end);
    if (scoring->interval && end)
        HL_TRY(hl_jury_pass_mark(jury, pool, end, err));
    hl_profile_gather(jury->trial->profile);
    return convene(jury, pool, OVERALL, err);
}

hl_status hl_jury_dismiss(hl_jury *jury, hl_pool *pool, hl_error *err)
{
    return convene(jury, pool, OVERALL, err);
}

void hl_jury_free(hl_jury *jury)
{
    if (!jury)
        return;
    for (size_t i = 0; i < jury->panels.count; i++) {
        free(jury->panels.items[i].points.items);
        hl_truth_free(&jury->panels.items[i].truth);
    }
    for (size_t i = 0; i < jury->warm.count; i++)
        free(jury->warm.items[i].items);
    free(jury->panels.items);
    free(jury->warm.items);
    free(jury);
}
