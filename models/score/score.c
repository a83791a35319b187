/* Credits each entry to a true path, and sums the credits into scores. */
#include "models/score/score.h"

#include <math.h>
#include <stdlib.h>

/* Ties go by place, not by true weight, which a detector cannot know. */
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
        hl_credit credit = {i, entry->key, hl_detection_estimate(detection, i), NULL};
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

static double overlap(const hl_score *score, const hl_truth *truth)
{
    double estimated = 0, shared = 0;
    for (size_t i = 0; i < score->credit_count; i++)
        estimated += (double)score->credits[i].estimate;
    /* Summing weights rather than shares makes a perfect table score exactly 1. */
    for (size_t i = 0; i < score->credit_count; i++) {
        const hl_credit *credit = &score->credits[i];
        if (credit->path)
            shared += fmin((double)credit->path->weight,
                           (double)credit->estimate * ((double)truth->total / estimated));
    }
    return truth->total ? shared / (double)truth->total : 0;
}

static double top_weight(const hl_score *score, const hl_truth *truth)
{
    uint64_t found = 0, best = weight_of_heaviest(truth, HL_TOP_PATHS);
    for (size_t i = 0; i < HL_TOP_PATHS && i < score->credit_count; i++)
        if (score->credits[i].path)
            found += score->credits[i].path->weight;
    return best ? (double)found / (double)best : 0;
}

static double aliased(const hl_score *score, const hl_truth *truth)
{
    uint64_t shadowed = 0;
    for (size_t i = 0; i < score->credit_count; i++)
        if (score->credits[i].path)
            shadowed += score->credits[i].path->shadowed;
    return hl_truth_share(truth, shadowed);
}

hl_status hl_score_compute(hl_score *score, const hl_truth *truth, const hl_detection *detection,
                           hl_error *err)
{
    *score = (hl_score){
        .credits = calloc(detection->entry_count, sizeof *score->credits),
        .estimates = calloc(truth->count + 1, sizeof *score->estimates),
    };
    if (!score->credits || !score->estimates) {
        hl_score_free(score);
        return hl_fail_memory(err);
    }
    give_credit(score, truth, detection);
    score->overlap = overlap(score, truth);
    score->ceiling = hl_truth_share(truth, weight_of_heaviest(truth, detection->entry_count));
    score->top_weight = top_weight(score, truth);
    score->aliased = aliased(score, truth);
    return HL_OK;
}

void hl_score_free(hl_score *score)
{
    free(score->credits);
    free(score->estimates);
    *score = (hl_score){0};
}
