/* One trial runs the audited model and every neighbouring configuration. */
#include "sim/paths/explanation.h"

#include <stdlib.h>

#define LEAST_GAIN 0.0005

/* A number becomes its value * times + plus, within its range. One that is 0, for off, stays so. */
static const struct {
    const char *key;
    uint32_t times, plus;
} changes[] = {
    {"entries", 2, 0},        {"ways", 2, 0},
    {"address_bits", 1, 8},   {"signature_bits", 1, 8},
    {"key_bits", 1, 4},       {"counter_bits", 1, 4},
    {"stack_depth", 4, 0},    {"return_bits", 1, 8},
    {"filter_entries", 4, 0}, {"filter_entries", 0, 0},
    {"ageing", 0, 0},         {"sample_period", 0, 1},
    {"gate", 0, 0},           {"queue_depth", 4, 0},
    {"update_cycles", 0, 1},  {"policy", 0, 0},
    {"policy", 0, 1},         {"policy", 0, 2},
    {"hash", 0, HL_HASH_XOR}, {"hash", 0, HL_HASH_SKEWED},
};

static hl_status list_remedies(hl_explanation *e, const hl_config *config, hl_error *err)
{
    for (size_t i = 0; i < HL_LENGTH(changes); i++) {
        hl_remedy remedy = {.config = *config};
        HL_TRY(hl_config_key_find(&remedy.key, changes[i].key, err));
        uint64_t old = hl_config_key_value(remedy.key, config);
        uint64_t value = old * changes[i].times + changes[i].plus;
        if (remedy.key->type == HL_CONFIG_WHOLE && value > remedy.key->most)
            value = remedy.key->most;
        hl_config_key_store(remedy.key, &remedy.config, (uint32_t)value);
        hl_error unfit;
        if (value == old || (changes[i].times && !old) ||
            hl_config_check(&remedy.config, &unfit) != HL_OK)
            continue;
        if (!hl_array_push(&e->remedies, remedy))
            return hl_fail_memory(err);
    }
    return HL_OK;
}

static hl_status lend_audit(void **out, const hl_engine *auditor, const hl_config *configs,
                            size_t count, hl_notify *notify, hl_error *err)
{
    (void)configs, (void)count, (void)notify, (void)err;
    const char *explanation = (const char *)auditor - offsetof(hl_explanation, auditor);
    *out = ((const hl_explanation *)explanation)->audit;
    return HL_OK;
}

static hl_status add_to_audit(void *audit, const hl_batch *batch, hl_error *err)
{
    return hl_audit_add(audit, batch, err);
}

static hl_status read_audit(void *audit, size_t which, hl_detection *detection, hl_error *err)
{
    (void)which, (void)err;
    *detection = hl_audit_read(audit);
    return HL_OK;
}

static void keep_audit(void *audit)
{
    (void)audit;
}

static hl_status simulate(hl_explanation *e, const hl_config *config, hl_trial_request how,
                          hl_error *err)
{
    size_t own = 1 + e->remedies.count;
    hl_point *points = calloc(own + how.point_count, sizeof *points);
    if (!points)
        return hl_fail_memory(err);
    points[0] = (hl_point){*config, &e->auditor};
    for (size_t i = 0; i < e->remedies.count; i++)
        points[1 + i] = (hl_point){e->remedies.items[i].config, &hl_model_engine};
    for (size_t i = 0; i < how.point_count; i++)
        points[own + i] = how.points[i];
    how.points = points;
    how.point_count += own;
    how.scoring = (hl_scoring){.top_k = HL_TOP_PATHS};
    how.keep_details = true;
    hl_status status = hl_trial_run(&e->trial, &how, err);
    free(points);
    return status == HL_OK ? hl_trial_first_failure(&e->trial, err) : status;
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
    hl_audit_blame(e->audit, own->truth, &own->score, e->losses);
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
        .auditor = {"model", .create = lend_audit, .add = add_to_audit, .read = read_audit,
                    .free = keep_audit},
    };
    HL_TRY(hl_audit_create(&out->audit, config, err));
    HL_TRY(list_remedies(out, config, err));
    HL_TRY(simulate(out, config, how, err));
    rank_remedies(out);
    return rank_losses(out, err);
}

const hl_remedy *hl_explanation_advice(const hl_explanation *explanation)
{
    const hl_remedy *best = explanation->remedies.items;
    double now = explanation->trial.outcomes->scores.overlap;
    return explanation->remedies.count && best->overlap >= now + LEAST_GAIN ? best : NULL;
}

void hl_explanation_free(hl_explanation *explanation)
{
    hl_trial_free(&explanation->trial);
    hl_audit_free(explanation->audit);
    free(explanation->losses);
    free(explanation->losers.items);
    free(explanation->remedies.items);
}
