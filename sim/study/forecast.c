/*
 * Takes the effects of moves to add up, and combines one dimension after another, keeping only the
 * front of merit against bits. Harms in truth more than add up (two narrow fields alias far more
 * than one), so this is done several times, each more cautious.
 */
#include "sim/study/forecast.h"

#include <stdlib.h>

#include "sim/study/pareto.h"

enum {
    PICKS = 4 /* for each caution */
};

static const double cautions[] = {1, 1.5, 2.5, 5};
static const double margins[PICKS] = {-0.002, 0, 0.003, 0.01}; /* over the target's overlap */

typedef HL_ARRAY(hl_candidate) candidates;

typedef struct forecast {
    const hl_candidate *centre;
    double caution;
    candidates front; /* by bits, once pruned */
} forecast;

static double weigh(const forecast *f, double gain)
{
    return gain < 0 ? gain * f->caution : gain / f->caution;
}

/* Adds each of the first `count` candidates with one more move. */
static bool combine(forecast *f, size_t count, const hl_candidate *effect)
{
    for (size_t i = 0; i < count; i++) {
        hl_candidate next = f->front.items[i];
        hl_moves_repeat(&next.config, &f->centre->config, &effect->config);
        if (!hl_moves_can_build(&next.config))
            continue;
        next.bits = hl_config_storage(&next.config).total;
        next.overlap += weigh(f, effect->overlap - f->centre->overlap);
        next.aliased -= weigh(f, f->centre->aliased - effect->aliased);
        if (!hl_array_push(&f->front, next))
            return false;
    }
    return true;
}

static bool prune(forecast *f)
{
    size_t count = f->front.count;
    hl_mark *marks = calloc(count + 1, sizeof *marks);
    candidates kept = {0};
    bool fine = marks && hl_array_reserve(&kept, count);
    for (size_t i = 0; fine && i < count; i++)
        marks[i] = (hl_mark){.cost = (double)f->front.items[i].bits,
                             .score = hl_target_merit(&f->front.items[i]),
                             .item = i};
    if (fine)
        hl_pareto_find_front(marks, count, false);
    for (size_t i = 0; fine && i < count; i++)
        if (marks[i].on_front)
            kept.items[kept.count++] = f->front.items[marks[i].item];
    free(marks);
    free(f->front.items);
    f->front = kept;
    return fine;
}

static bool build_front(forecast *f, const hl_moves *moves, const hl_candidate *effects)
{
    if (!hl_array_push(&f->front, *f->centre))
        return false;
    for (size_t i = 0; i < moves->count;) {
        size_t count = f->front.count, dimension = moves->items[i].dimension;
        for (; i < moves->count && moves->items[i].dimension == dimension; i++)
            if (!combine(f, count, &effects[i]))
                return false;
        if (!prune(f))
            return false;
    }
    return true;
}

/* The cheapest that promises the overlap; failing that, one of the best that fit. */
static const hl_candidate *pick(const forecast *f, const hl_target *target, size_t which)
{
    const hl_candidate *front = f->front.items;
    size_t fitting = 0;
    for (;
         fitting < f->front.count && (!target->max_bits || front[fitting].bits <= target->max_bits);
         fitting++)
        if (target->overlap > 0 &&
            hl_target_merit(&front[fitting]) >= target->overlap + margins[which])
            return &front[fitting];
    return &front[fitting > which ? fitting - 1 - which : 0];
}

hl_status hl_forecast_propose(hl_moves *proposals, const hl_target *target,
                              const hl_candidate *centre, const hl_moves *moves,
                              const hl_candidate *effects, hl_error *err)
{
    bool fine = true;
    for (size_t i = 0; fine && i < HL_LENGTH(cautions); i++) {
        forecast f = {.centre = centre, .caution = cautions[i]};
        fine = build_front(&f, moves, effects);
        for (size_t which = 0; fine && which < PICKS; which++)
            fine = hl_array_push(proposals, (hl_move){.config = pick(&f, target, which)->config});
        free(f.front.items);
    }
    return fine ? HL_OK : hl_fail_memory(err);
}
