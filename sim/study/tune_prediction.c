/*
 * Assumes that the effects of changes add up. If fewer ways alone cost 0.01 of overlap, and a
 * shallower stack alone 0.02, both together are predicted to cost 0.03. It combines one dimension
 * after another, each time keeping only the Pareto front of merit against bits, so the combinations
 * stay few.
 *
 * In truth losses more than add up: two narrow fields alias far more than one. So the whole is done
 * several times, each with a larger discount, which multiplies losses and divides gains.
 */
#include "sim/study/tune_prediction.h"

#include <stdlib.h>

#include "models/config/storage.h"
#include "sim/study/pareto.h"

enum {
    PICKS = 4 /* for each discount */
};

static const double discounts[] = {1, 1.5, 2.5, 5};
static const double margins[PICKS] = {-0.002, 0, 0.003, 0.01}; /* over the target's overlap */

typedef HL_ARRAY(hl_candidate) candidates;

typedef struct prediction {
    const hl_tune_target *target;
    const hl_candidate *centre;
    double discount;
    candidates front; /* by bits, once pruned */
} prediction;

static double discounted(const prediction *p, double gain)
{
    return gain < 0 ? gain * p->discount : gain / p->discount;
}

/* Adds a copy of each of the first `count` candidates, with one more neighbour's change. */
static bool combine(prediction *p, size_t count, const hl_candidate *effect)
{
    for (size_t i = 0; i < count; i++) {
        hl_candidate next = p->front.items[i];
        hl_tune_apply_change(&next.config, &p->centre->config, &effect->config);
        if (!hl_tune_can_build(&next.config))
            continue;
        next.bits = hl_config_storage(&next.config).total;
        next.overlap += discounted(p, effect->overlap - p->centre->overlap);
        next.aliased -= discounted(p, p->centre->aliased - effect->aliased);
        if (p->centre->drain_rate > 0) /* twice the period halves the records, so these multiply */
            next.drain_rate *= effect->drain_rate / p->centre->drain_rate;
        if (!hl_array_push(&p->front, next))
            return false;
    }
    return true;
}

static bool prune(prediction *p)
{
    size_t count = p->front.count;
    hl_pareto_point *points = calloc(count + 1, sizeof *points);
    candidates kept = {0};
    bool fine = points && hl_array_reserve(&kept, count);
    for (size_t i = 0; fine && i < count; i++)
        points[i] = (hl_pareto_point){.cost = (double)p->front.items[i].bits,
                                      .score = hl_candidate_merit(p->target, &p->front.items[i]),
                                      .item = i};
    if (fine)
        hl_pareto_find_front(points, count, false);
    for (size_t i = 0; fine && i < count; i++)
        if (points[i].on_front)
            kept.items[kept.count++] = p->front.items[points[i].item];
    free(points);
    free(p->front.items);
    p->front = kept;
    return fine;
}

static bool build_front(prediction *p, const hl_proposals *neighbours, const hl_candidate *effects)
{
    if (!hl_array_push(&p->front, *p->centre))
        return false;
    for (size_t i = 0; i < neighbours->count;) {
        size_t count = p->front.count, dimension = neighbours->items[i].dimension;
        for (; i < neighbours->count && neighbours->items[i].dimension == dimension; i++)
            if (!combine(p, count, &effects[i]))
                return false;
        if (!prune(p))
            return false;
    }
    return true;
}

/* The cheapest that is predicted to reach the target; failing that, one of the best that fit. */
static const hl_candidate *pick(const prediction *p, const hl_tune_target *target, size_t which)
{
    const hl_candidate *front = p->front.items;
    size_t fitting = 0;
    for (;
         fitting < p->front.count && (!target->max_bits || front[fitting].bits <= target->max_bits);
         fitting++)
        if (target->overlap > 0 &&
            hl_candidate_merit(target, &front[fitting]) >= target->overlap + margins[which])
            return &front[fitting];
    return &front[fitting > which ? fitting - 1 - which : 0];
}

hl_status hl_tune_predict(hl_proposals *proposals, const hl_tune_target *target,
                          const hl_candidate *centre, const hl_proposals *neighbours,
                          const hl_candidate *effects, hl_error *err)
{
    bool fine = true;
    for (size_t i = 0; fine && i < HL_LENGTH(discounts); i++) {
        prediction p = {.target = target, .centre = centre, .discount = discounts[i]};
        fine = build_front(&p, neighbours, effects);
        for (size_t which = 0; fine && which < PICKS; which++)
            fine =
                hl_array_push(proposals, (hl_proposal){.config = pick(&p, target, which)->config});
        free(p.front.items);
    }
    return fine ? HL_OK : hl_fail_memory(err);
}
