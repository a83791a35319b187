/*
 * One trial runs the configuration under a loss tracker, and beside it each change that the table
 * of keys lists as a remedy: entries=512 for entries=256, say. Changes behind the front end
 * share the tracker's. So the trace is read only once, unless it has several threads.
 */
#include "sim/paths/explanation.h"

#include <stdlib.h>

#include "models/config/check.h"
#include "models/detector/detector.h"

/* Keeps a change unless it changes nothing, changes what a path is, or is impossible. */
static hl_status add_remedy(hl_explanation *e, const hl_remedy *remedy, const hl_config *config,
                            hl_error *err)
{
    hl_error unfit;
    if (hl_config_key_value(remedy->key, &remedy->config) ==
            hl_config_key_value(remedy->key, config) ||
        !hl_path_rule_equals(hl_config_path_rule(&remedy->config), hl_config_path_rule(config)) ||
        hl_config_check(&remedy->config, &unfit) != HL_OK)
        return HL_OK;
    return hl_array_push(&e->remedies, *remedy) ? HL_OK : hl_fail_memory(err);
}

static hl_status add_remedies_of(hl_explanation *e, const hl_config_key *key,
                                 const hl_config *config, hl_error *err)
{
    if (key->remedy.can_help && !key->remedy.can_help(config))
        return HL_OK;
    hl_remedy remedy = {.key = key, .config = *config};
    uint64_t old = hl_config_key_value(key, config);
    if (key->remedy.times && old) { /* a key that is 0 is off, and has no size to raise */
        uint64_t changed = old * key->remedy.times + key->remedy.plus;
        if (key->remedy.over)
            changed = (changed + key->remedy.over - 1) / key->remedy.over;
        hl_config_key_store(key, &remedy.config,
                            changed < key->most ? (uint32_t)changed : key->most);
        HL_TRY(add_remedy(e, &remedy, config, err));
    }
    for (size_t i = 0; i < HL_LENGTH(key->remedy.values) && key->remedy.values[i]; i++) {
        HL_TRY(hl_config_key_parse(key, key->remedy.values[i], &remedy.config, err));
        HL_TRY(add_remedy(e, &remedy, config, err));
    }
    return HL_OK;
}

/* These five make an engine of the tracker. The explanation keeps it; the trial only borrows it. */
static hl_status lend_tracker(void **out, const hl_engine *tracked_engine, const hl_config *configs,
                              size_t count, hl_notify *notify, hl_error *err)
{
    (void)notify;
    hl_explanation *e =
        (hl_explanation *)((const char *)tracked_engine - offsetof(hl_explanation, tracked_engine));
    hl_status status = hl_loss_tracker_create(&e->tracker, configs, count, err);
    *out = e->tracker;
    return status;
}

static void watch_tracker(void *tracker, hl_observer observer)
{
    hl_loss_tracker_watch(tracker, observer);
}

static hl_status add_to_tracker(void *tracker, const hl_batch *batch, hl_error *err)
{
    return hl_loss_tracker_add(tracker, batch, err);
}

static hl_status read_tracker(void *tracker, size_t which, hl_detection *detection, hl_error *err)
{
    (void)err;
    *detection = hl_loss_tracker_read(tracker, which);
    return HL_OK;
}

static void keep_tracker(void *tracker)
{
    (void)tracker;
}

static hl_status simulate(hl_explanation *e, const hl_config *config, hl_trial_request how,
                          hl_error *err)
{
    size_t own = 1 + e->remedies.count;
    hl_point *points = calloc(own + how.point_count, sizeof *points);
    if (!points)
        return hl_fail_memory(err);
    points[0] = (hl_point){*config, &e->tracked_engine};
    for (size_t i = 0; i < e->remedies.count; i++)
        points[1 + i] = (hl_point){e->remedies.items[i].config, &hl_model_engine};
    for (size_t i = 0; i < how.point_count; i++)
        points[own + i] = how.points[i];
    how.points = points;
    how.point_count += own;
    for (hl_point *each = points + 1; each < points + how.point_count; each++)
        if (each->engine == &hl_model_engine && hl_detector_can_share(config, &each->config))
            each->engine = &e->tracked_engine;
    how.scoring = (hl_scoring){.top_k = HL_TOP_PATHS};
    how.keep_details = true;
    hl_status status = hl_trial_run(&e->trial, &how, err);
    free(points);
    return status == HL_OK ? hl_trial_first_failure(&e->trial, err) : status;
}

static hl_status read_again(hl_loss_tracker *tracker, const hl_trial_request *how, hl_error *err)
{
    hl_batch batch;
    hl_status status;
    hl_reader_rewind(how->reader);
    while ((status = hl_reader_next(how->reader, &batch, err)) == HL_OK) {
        HL_TRY(hl_loss_tracker_add_again(tracker, &batch, err));
        if (how->progress)
            how->progress(how->context, 1);
    }
    return status == HL_END ? HL_OK : status;
}

static int best_first(const void *left, const void *right)
{
    const hl_remedy *a = left, *b = right;
    if (a->overlap != b->overlap)
        return a->overlap > b->overlap ? -1 : 1;
    if (a->storage_bits != b->storage_bits)
        return a->storage_bits < b->storage_bits ? -1 : 1;
    return (a->key > b->key) - (a->key < b->key);
}

static void rank_remedies(hl_explanation *e)
{
    for (size_t i = 0; i < e->remedies.count; i++) {
        e->remedies.items[i].overlap = e->trial.outcomes[1 + i].scores.overlap;
        e->remedies.items[i].drain_rate = e->trial.outcomes[1 + i].scores.drain_rate;
        e->remedies.items[i].storage_bits = e->trial.outcomes[1 + i].storage_bits;
    }
    if (e->remedies.count)
        qsort(e->remedies.items, e->remedies.count, sizeof(hl_remedy), best_first);
}

static int worst_first(const void *left, const void *right, void *losses)
{
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    const hl_loss *of = losses;
    if (of[a].total != of[b].total)
        return of[a].total > of[b].total ? -1 : 1;
    return (a > b) - (a < b);
}

static hl_status rank_losses(hl_explanation *e, hl_error *err)
{
    const hl_outcome *own = e->trial.outcomes;
    e->losses = calloc(own->truth->count + 1, sizeof *e->losses);
    if (!e->losses || !hl_array_reserve(&e->losers, own->truth->count + 1))
        return hl_fail_memory(err);
    HL_TRY(hl_loss_tracker_attribute(e->tracker, own->truth, &own->score, e->losses, err));
    for (size_t i = 0; i < own->truth->count; i++) {
        if (e->losses[i].total > 0)
            e->losers.items[e->losers.count++] = i;
        e->total.total += e->losses[i].total;
        for (size_t cause = 0; cause < HL_CAUSE_COUNT; cause++)
            e->total.by[cause] += e->losses[i].by[cause];
    }
    qsort_r(e->losers.items, e->losers.count, sizeof(size_t), worst_first, e->losses);
    return HL_OK;
}

hl_status hl_explain(hl_explanation *out, const hl_config *config, hl_trial_request how,
                     hl_error *err)
{
    *out = (hl_explanation){
        .tracked_engine = {"model", .shares = hl_detector_can_share, .is_undivided = true,
                           .create = lend_tracker, .watch = watch_tracker, .add = add_to_tracker,
                           .read = read_tracker, .free = keep_tracker},
    };
    for (const hl_config_key *key = hl_config_keys; key->name; key++)
        if (hl_config_key_has_effect(key, config))
            HL_TRY(add_remedies_of(out, key, config, err));
    HL_TRY(simulate(out, config, how, err));
    if (hl_loss_tracker_wants_pass(out->tracker))
        HL_TRY(read_again(out->tracker, &how, err));
    rank_remedies(out);
    return rank_losses(out, err);
}

const hl_remedy *hl_explanation_advice(const hl_explanation *explanation)
{
    const hl_remedy *best = explanation->remedies.items;
    double now = explanation->trial.outcomes->scores.overlap;
    return explanation->remedies.count && best->overlap >= now + HL_LEAST_GAIN ? best : NULL;
}

void hl_explanation_free(hl_explanation *explanation)
{
    hl_trial_free(&explanation->trial);
    hl_loss_tracker_free(explanation->tracker);
    free(explanation->losses);
    free(explanation->losers.items);
    free(explanation->remedies.items);
}
