/*
 * Points that weigh and key paths alike have the same truth. Each such group is one task for the
 * thread pool, so a truth is seldom built, and no more of them exist at a time than there are
 * threads.
 *
 * With a warm-up of 1M instructions and intervals of 2M, on a trace of 6M: at 1M the tables are
 * copied; at 3M, 5M and 6M each is scored against that interval's paths; and at the end, each table
 * less its copy is scored against all the paths since 1M. A table that drains is scored
 * on what its sum gained in each interval, since software knows when each record came.
 */
#include "sim/engine/scorer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "models/config/keys.h"
#include "models/score/layout_score.h"
#include "models/score/loop_scorer.h"
#include "models/score/snapshot.h"

enum {
    MOST_IN_GROUP = 64 /* so that a large grid is scored on all cores */
};

typedef struct truth_group {
    HL_ARRAY(size_t) points;
    hl_truth truth;
    hl_speller speller;         /* only while the overall scores are computed */
    hl_loop_scorer loop_scorer; /* likewise */
    bool out_of_memory;
} truth_group;

typedef enum scoring_time {
    WARMED_UP,
    INTERVAL,
    OVERALL,
} scoring_time;

/* What a point had found by some moment. */
typedef struct earlier {
    hl_table_snapshot entries;
    uint64_t records, streamed_bytes;
} earlier;

struct hl_scorer {
    hl_scorer_input input;
    HL_ARRAY(truth_group) truth_groups;
    HL_ARRAY(earlier) after_warmup; /* by point */
    HL_ARRAY(earlier) at_boundary;  /* by point, if it drains: at the start of the interval */
    scoring_time now;
    uint64_t start, end; /* of the current interval */
    size_t intervals;
    hl_layout_truth layout; /* zeroed unless it is scored */
};

static const hl_config *config_of(const hl_scorer *scorer, size_t point)
{
    return &scorer->input.points[point].config;
}

static bool can_join(const hl_scorer *scorer, const truth_group *group, size_t point)
{
    return group->points.count < MOST_IN_GROUP &&
           hl_config_same_truth(config_of(scorer, group->points.items[0]),
                                config_of(scorer, point));
}

static bool add_to_truth_group(hl_scorer *scorer, size_t point)
{
    size_t g = 0;
    while (g < scorer->truth_groups.count &&
           !can_join(scorer, &scorer->truth_groups.items[g], point))
        g++;
    return hl_array_extend(&scorer->truth_groups, g + 1) &&
           hl_array_push(&scorer->truth_groups.items[g].points, point);
}

hl_status hl_scorer_create(hl_scorer **out, const hl_scorer_input *input, hl_error *err)
{
    hl_scorer *scorer = *out = malloc(sizeof *scorer);
    if (!scorer)
        return hl_fail_memory(err);
    *scorer = (hl_scorer){.input = *input};
    bool ok = hl_array_extend(&scorer->after_warmup, input->point_count) &&
              hl_array_extend(&scorer->at_boundary, input->point_count);
    for (size_t i = 0; ok && i < input->point_count; i++)
        ok = add_to_truth_group(scorer, i);
    return ok ? HL_OK : hl_fail_memory(err);
}

static hl_status remember(earlier *then, const hl_detection *found, hl_error *err)
{
    then->records = found->drained.records;
    then->streamed_bytes = found->drained.streamed_bytes;
    return hl_table_snapshot_take(&then->entries, found, err);
}

/* Leaves in `found` what has been gained since `then`. The caller frees the entries, in `gains`. */
static hl_status keep_gains(hl_detection *found, const earlier *then, hl_table_snapshot *gains,
                            hl_error *err)
{
    found->drained.records -= then->records;
    return hl_table_snapshot_subtract(found, &then->entries, gains, err);
}

static hl_status score_interval(const hl_scorer *scorer, size_t point, const hl_truth *truth,
                                const hl_detection *found, hl_error *err)
{
    hl_outcome *outcome = &scorer->input.outcomes[point];
    const earlier *then = &scorer->at_boundary.items[point];
    hl_score score;
    hl_score_options options = {scorer->input.scoring.top_k, .by_shares = !found->drained.table};
    hl_detection gained = *found;
    hl_table_snapshot gains = {0};
    hl_status status = keep_gains(&gained, then, &gains, err);
    if (status == HL_OK)
        status = hl_score_compute(&score, truth, &gained, options, err);
    free(gains.items);
    HL_TRY(status);
    hl_score_charge(&score.values, found->drained.bytes - then->streamed_bytes,
                    scorer->end - scorer->start);
    hl_interval interval = {scorer->start, scorer->end, score.values};
    hl_score_free(&score);
    return hl_array_push(&outcome->intervals, interval) ? HL_OK : hl_fail_memory(err);
}

static bool names_loops(const hl_scorer *scorer)
{
    return scorer->now == OVERALL && scorer->input.loops && scorer->input.loops->code;
}

static hl_status score_loops(const hl_scorer *scorer, size_t point, truth_group *group,
                             const hl_detection *found, hl_error *err)
{
    hl_outcome *outcome = &scorer->input.outcomes[point];
    const hl_loop_truth *truth = scorer->input.loops;
    const hl_config *config = config_of(scorer, point);
    if (!scorer->input.keep_details)
        return hl_loop_scorer_score(&group->loop_scorer, &outcome->score.values, truth->loops,
                                    truth->code, &group->speller, config, found, err);
    HL_TRY(
        hl_naming_run_spelling(&outcome->naming, truth->code, &group->speller, config, found, err));
    return hl_loop_score_compute(&outcome->score.values, truth->loops, &outcome->naming, 0,
                                 UINT64_MAX, err);
}

static hl_status score_layout(const hl_scorer *scorer, size_t point, const hl_speller *speller,
                              const hl_detection *found, hl_error *err)
{
    bool fits = hl_layout_score_compute(&scorer->input.outcomes[point].score.values.layout_gain,
                                        &scorer->layout, scorer->input.loops->code, speller,
                                        config_of(scorer, point), found);
    return fits ? HL_OK : hl_fail_memory(err);
}

/* The truth lacks the paths of a warm-up, but the table had to hold those too. */
static bool never_filled(const hl_truth *truth, hl_detection table)
{
    size_t used = 0;
    for (size_t i = 0; i < table.entry_count; i++)
        used += table.entries[i].count != 0;
    return hl_most(truth->count, used) < table.entry_count;
}

static hl_status score_overall(const hl_scorer *scorer, size_t point, truth_group *group,
                               hl_detection found, hl_error *err)
{
    const hl_truth *truth = &group->truth;
    hl_outcome *outcome = &scorer->input.outcomes[point];
    outcome->storage_bits = found.storage_bits;
    outcome->cycles = found.cycles;
    outcome->dropped = found.dropped;
    outcome->distinct_paths = truth->count;
    outcome->never_filled = never_filled(truth, hl_detection_table(&found));
    if (scorer->input.keep_details) {
        outcome->truth = truth;
        outcome->detection = found;
    }
    hl_score_options options = {.top_k = scorer->input.scoring.top_k};
    hl_table_snapshot gains = {0};
    hl_status status = keep_gains(&found, &scorer->after_warmup.items[point], &gains, err);
    if (status == HL_OK)
        status = hl_score_compute(&outcome->score, truth, &found, options, err);
    if (status == HL_OK && names_loops(scorer))
        status = score_loops(scorer, point, group, &found, err);
    if (status == HL_OK && scorer->layout.graph)
        status = score_layout(scorer, point, &group->speller, &found, err);
    free(gains.items);
    outcome->scores = outcome->score.values;
    if (!scorer->input.keep_details)
        hl_score_free(&outcome->score);
    return status;
}

static hl_status score_point(const hl_scorer *scorer, size_t point, truth_group *group,
                             hl_error *err)
{
    const hl_truth *truth = &group->truth;
    hl_detection found;
    HL_TRY(hl_point_groups_read(scorer->input.groups, point, &found, err));
    if (scorer->now == OVERALL)
        return score_overall(scorer, point, group, found, err);
    if (scorer->now == INTERVAL && truth->total)
        HL_TRY(score_interval(scorer, point, truth, &found, err));
    /* A table that ages forgets the warm-up by itself. */
    if (scorer->now == WARMED_UP && !config_of(scorer, point)->ageing)
        HL_TRY(remember(&scorer->after_warmup.items[point], &found, err));
    return found.drained.table ? remember(&scorer->at_boundary.items[point], &found, err) : HL_OK;
}

static void score_truth_group(void *context, size_t number)
{
    const hl_scorer *scorer = context;
    truth_group *g = &scorer->truth_groups.items[number];
    hl_error err;
    const hl_config *config = config_of(scorer, g->points.items[0]);
    const hl_profile *profile =
        hl_profile_set_find(scorer->input.profiles, hl_config_path_rule(config));
    if (scorer->now != WARMED_UP)
        g->out_of_memory = hl_truth_build(&g->truth, profile, config, &err) != HL_OK;
    if (names_loops(scorer) && !g->out_of_memory)
        g->out_of_memory = hl_speller_of_truth(&g->speller, profile, &g->truth, &err) != HL_OK;
    for (size_t i = 0; i < g->points.count && !g->out_of_memory; i++) {
        hl_outcome *outcome = &scorer->input.outcomes[g->points.items[i]];
        if (outcome->failure)
            continue;
        outcome->status = score_point(scorer, g->points.items[i], g, &err);
        if (outcome->status != HL_OK)
            g->out_of_memory = !(outcome->failure = strdup(err.message));
    }
    hl_speller_free(&g->speller);
    hl_loop_scorer_free(&g->loop_scorer);
    if (scorer->now != OVERALL || !scorer->input.keep_details)
        hl_truth_free(&g->truth);
}

static hl_status score_all(hl_scorer *scorer, hl_pool *pool, scoring_time now, hl_error *err)
{
    scorer->now = now;
    hl_pool_run(pool, scorer->truth_groups.count, score_truth_group, scorer);
    for (size_t i = 0; i < scorer->truth_groups.count; i++)
        if (scorer->truth_groups.items[i].out_of_memory)
            return hl_fail_memory(err);
    return HL_OK;
}

hl_status hl_scorer_pass_boundary(hl_scorer *scorer, hl_pool *pool, uint64_t boundary,
                                  hl_error *err)
{
    bool warming = boundary == scorer->input.scoring.warmup;
    if (!warming && ++scorer->intervals > HL_MAX_INTERVALS)
        return hl_misuse(err, "an interval of %" PRIu64 " instructions makes more than %d of them",
                         scorer->input.scoring.interval, HL_MAX_INTERVALS);
    scorer->end = boundary;
    HL_TRY(score_all(scorer, pool, warming ? WARMED_UP : INTERVAL, err));
    scorer->start = boundary;
    for (size_t i = 0; i < scorer->input.profiles->count; i++)
        HL_TRY(hl_profile_restart(scorer->input.profiles->items[i], !warming, err));
    return HL_OK;
}

hl_status hl_scorer_finish(hl_scorer *scorer, hl_pool *pool, hl_error *err)
{
    const hl_scoring *scoring = &scorer->input.scoring;
    uint64_t end = hl_profile_clock(scorer->input.profiles->items[0]);
    if (scorer->start < scoring->warmup)
        return hl_misuse(err, "a warm-up of %" PRIu64 " instructions leaves nothing of %" PRIu64,
                         scoring->warmup, end);
    if (scoring->interval && end)
        HL_TRY(hl_scorer_pass_boundary(scorer, pool, end, err));
    for (size_t i = 0; i < scorer->input.profiles->count; i++)
        hl_profile_gather(scorer->input.profiles->items[i]);
    const hl_loop_truth *loops = scorer->input.loops;
    if (scoring->layout && loops && loops->code &&
        !hl_layout_truth_find(&scorer->layout, hl_loops_graph(loops->loops)))
        return hl_fail_memory(err);
    return score_all(scorer, pool, OVERALL, err);
}

hl_status hl_scorer_record_failures(hl_scorer *scorer, hl_pool *pool, hl_error *err)
{
    return score_all(scorer, pool, OVERALL, err);
}

void hl_scorer_free(hl_scorer *scorer)
{
    if (!scorer)
        return;
    for (size_t i = 0; i < scorer->truth_groups.count; i++) {
        free(scorer->truth_groups.items[i].points.items);
        hl_truth_free(&scorer->truth_groups.items[i].truth);
    }
    for (size_t i = 0; i < scorer->after_warmup.count; i++)
        free(scorer->after_warmup.items[i].entries.items);
    for (size_t i = 0; i < scorer->at_boundary.count; i++)
        free(scorer->at_boundary.items[i].entries.items);
    free(scorer->truth_groups.items);
    free(scorer->after_warmup.items);
    free(scorer->at_boundary.items);
    free(scorer);
}
