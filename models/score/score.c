/*
 * Credits each entry to the heaviest true path with its key, and sums the credits into scores.
 *
 * Overlap compares shares, not counts. Say A, B and C ran 50, 30 and 20 times, and the table has A
 * at 60 and B at 20. Normalised to the true total, those are 75 and 25. Each path adds the lesser
 * of its two figures, so the overlap is (50 + 25 + 0) / 100 = 0.75.
 */
#include "models/score/score.h"

#include <math.h>
#include <stdlib.h>

/* Ties go by position in the table, not by true weight, which a detector cannot know. */
static int highest_first(const void *left, const void *right)
{
    const hl_credit *a = left, *b = right;
    if (a->estimate != b->estimate)
        return a->estimate > b->estimate ? -1 : 1;
    return (a->entry > b->entry) - (a->entry < b->entry);
}

static void give_credit(hl_score *score, const hl_truth *truth, const hl_detection *detection)
{
    for (size_t i = 0; i < detection->entry_count; i++) {
        const hl_entry *entry = &detection->entries[i];
        if (!entry->count)
            continue;
        hl_credit credit = {i, entry->key, hl_detection_estimate(detection, i), entry->since, NULL};
        const hl_true_path *path = hl_truth_find(truth, &entry->key);
        if (path && !score->estimates[path - truth->paths]) {
            score->estimates[path - truth->paths] = credit.estimate;
            credit.path = path;
        }
        score->credits[score->credit_count++] = credit;
    }
    qsort(score->credits, score->credit_count, sizeof *score->credits, highest_first);
}

static uint64_t weight_of_heaviest(const hl_truth *truth, size_t count)
{
    uint64_t weight = 0;
    for (size_t i = 0; i < count && i < truth->count; i++)
        weight += truth->paths[i].weight;
    return weight;
}

double hl_score_normaliser(const hl_score *score, const hl_truth *truth)
{
    double estimated = 0;
    for (size_t i = 0; i < score->credit_count; i++)
        estimated += (double)score->credits[i].estimate;
    return estimated > 0 ? (double)truth->total / estimated : 0;
}

static double overlap(const hl_score *score, const hl_truth *truth)
{
    double normaliser = hl_score_normaliser(score, truth), shared = 0;
    /* Summing weights rather than shares makes a perfect table score exactly 1. */
    for (size_t i = 0; i < score->credit_count; i++) {
        const hl_credit *credit = &score->credits[i];
        if (credit->path)
            shared += fmin((double)credit->path->weight, (double)credit->estimate * normaliser);
    }
    return shared / (double)truth->total;
}

static double top_weight(const hl_score *score, const hl_truth *truth)
{
    uint64_t found = 0, best = weight_of_heaviest(truth, HL_TOP_PATHS);
    for (size_t i = 0; i < HL_TOP_PATHS && i < score->credit_count; i++)
        if (score->credits[i].path)
            found += score->credits[i].path->weight;
    return (double)found / (double)best;
}

static double aliased(const hl_score *score, const hl_truth *truth)
{
    uint64_t aliased_weight = 0;
    for (size_t i = 0; i < score->credit_count; i++)
        if (score->credits[i].path)
            aliased_weight += score->credits[i].path->aliased_weight;
    return hl_truth_share(truth, aliased_weight);
}

static size_t fewer(uint64_t a, size_t b)
{
    return a < b ? (size_t)a : b;
}

/* A path that ties with the last of the hot ones is as good as hot. */
static double precision(const hl_score *score, const hl_truth *truth, size_t hot, uint64_t top_k)
{
    size_t reported = fewer(top_k, score->credit_count), right = 0;
    for (size_t i = 0; i < reported; i++) {
        const hl_true_path *path = score->credits[i].path;
        right += path && path->weight >= truth->paths[hot - 1].weight;
    }
    return reported ? (double)right / (double)reported : 0;
}

static double recall(const hl_score *score, size_t hot)
{
    size_t found = 0;
    for (size_t i = 0; i < hot; i++)
        found += score->estimates[i] != 0;
    return (double)found / (double)hot;
}

/* Paths of equal weight may come in any order. */
static bool top_five_in_order(const hl_score *score, const hl_truth *truth)
{
    for (size_t i = 0; i < fewer(5, truth->count); i++)
        if (i >= score->credit_count || !score->credits[i].path ||
            score->credits[i].path->weight != truth->paths[i].weight)
            return false;
    return true;
}

static double count_error(const hl_score *score, const hl_truth *truth, size_t hot,
                          double normaliser)
{
    double error = 0;
    for (size_t i = 0; i < hot; i++)
        error += fabs((double)score->estimates[i] * normaliser - (double)truth->paths[i].weight);
    return error / (double)weight_of_heaviest(truth, hot);
}

static double waited(const hl_true_path *path, uint64_t until)
{
    return until > path->path->first_at ? (double)(until - path->path->first_at) : 0;
}

/* A path that is still missing has waited until the end, so losing one never improves this. */
static double latency(const hl_score *score, const hl_truth *truth, size_t hot)
{
    double sum = 0;
    for (size_t i = 0; i < hot; i++)
        sum += score->estimates[i] ? 0 : waited(&truth->paths[i], truth->end);
    for (const hl_credit *c = score->credits; c < score->credits + score->credit_count; c++)
        sum += c->path && c->path < truth->paths + hot ? waited(c->path, c->since) : 0;
    return round(sum / (double)hot);
}

static hl_scores values_of(const hl_score *score, const hl_truth *truth,
                           const hl_detection *detection, hl_score_options options)
{
    size_t hot = fewer(options.top_k, truth->count);
    double normaliser = options.by_shares ? hl_score_normaliser(score, truth) : 1;
    return (hl_scores){
        .overlap = overlap(score, truth),
        .ceiling =
            hl_truth_share(truth, weight_of_heaviest(truth, hl_detection_capacity(detection))),
        .top_weight = top_weight(score, truth),
        .aliased = aliased(score, truth),
        .precision = precision(score, truth, hot, options.top_k),
        .recall = recall(score, hot),
        .top_five_in_order = top_five_in_order(score, truth),
        .count_error = count_error(score, truth, hot, normaliser),
        .latency = detection->timed ? latency(score, truth, hot) : NAN,
    };
}

hl_status hl_score_compute(hl_score *score, const hl_truth *truth, const hl_detection *detection,
                           hl_score_options options, hl_error *err)
{
    *score = (hl_score){
        .credits = calloc(detection->entry_count + 1, sizeof *score->credits),
        .estimates = calloc(truth->count + 1, sizeof *score->estimates),
    };
    if (!score->credits || !score->estimates) {
        hl_score_free(score);
        return hl_fail_memory(err);
    }
    give_credit(score, truth, detection);
    if (truth->total)
        score->values = values_of(score, truth, detection, options);
    hl_score_charge(&score->values, detection->drained.bytes, truth->end);
    score->values.loop_recall = score->values.top_two_named = NAN; /* see loop_score.h */
    score->values.layout_gain = NAN;
    return HL_OK;
}

void hl_score_charge(hl_scores *scores, uint64_t drained_bytes, uint64_t instructions)
{
    scores->drained_bytes = (double)drained_bytes;
    scores->drain_rate =
        instructions ? ceil(1e6 * (double)drained_bytes / (double)instructions) : 0;
}

void hl_score_free(hl_score *score)
{
    free(score->credits);
    free(score->estimates);
    *score = (hl_score){0};
}
