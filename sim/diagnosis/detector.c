/* Gathers what `explain` knows of a detector, and how smaller tables would fare. */
#include <stdio.h>

#include "models/config/check.h"
#include "models/config/line.h"
#include "sim/diagnosis/gather.h"

enum {
    HALVINGS = 4
};

/* "ways=4" */
static hl_config_line setting_of(const hl_config_key *key, const hl_config *config)
{
    hl_config_line line;
    snprintf(line.text, sizeof line.text, "%s=%s", key->name, hl_config_key_text(key, config).text);
    return line;
}

/* NULL if no change that is meant for this cause helps. The remedies come best first. */
static const hl_remedy *best_remedy(const hl_explanation *e, hl_cause cause)
{
    double needed = e->trial.outcomes->scores.overlap + HL_LEAST_GAIN;
    for (size_t i = 0; i < e->remedies.count; i++) {
        const hl_remedy *remedy = &e->remedies.items[i];
        if (remedy->overlap >= needed && remedy->key->remedy.cause == cause)
            return remedy;
    }
    return NULL;
}

static const hl_path *worst_path(const hl_explanation *e, hl_cause cause)
{
    size_t worst = e->losers.items[0];
    for (size_t i = 0; i < e->losers.count; i++)
        if (e->losses[e->losers.items[i]].by[cause] > e->losses[worst].by[cause])
            worst = e->losers.items[i];
    return e->trial.outcomes->truth->paths[worst].path;
}

static void add_loss(const hl_fact_source *trace, const hl_explanation *e, const hl_config *config,
                     hl_cause cause)
{
    const hl_outcome *own = e->trial.outcomes;
    hl_loss_fact loss = {hl_cause_name(cause),         e->total.by[cause],
                         own->scores.overlap,          own->storage_bits,
                         .path = worst_path(e, cause), .symbols = trace->symbols};
    const hl_remedy *remedy = best_remedy(e, cause);
    hl_config_line before, after;
    if (remedy) {
        before = setting_of(remedy->key, config);
        after = setting_of(remedy->key, &remedy->config);
        loss.setting = before.text;
        loss.remedy = after.text;
        loss.remedy_overlap = remedy->overlap;
        loss.remedy_bits = remedy->storage_bits;
    }
    hl_facts_add_loss(trace->facts, &loss);
}

/* The trial's outcomes are the detector's own, then the remedies', and then those of `smaller`. */
static void describe(const hl_fact_source *trace, const hl_explanation *e, const hl_config *config,
                     const hl_point *smaller)
{
    const hl_outcome *own = e->trial.outcomes;
    hl_config_line line = hl_config_line_of(config);
    hl_facts_add_audit(trace->facts,
                       &(hl_audit_fact){false, line.text, config->entries, own->storage_bits,
                                        own->dropped, own->distinct_paths, own->scores, 0, NULL});
    for (unsigned cause = 0; cause < HL_CAUSE_COUNT; cause++)
        if (e->total.by[cause] > 0)
            add_loss(trace, e, config, (hl_cause)cause);
    for (size_t i = 0; i < e->remedies.count; i++) {
        const hl_remedy *remedy = &e->remedies.items[i];
        hl_facts_add_change(trace->facts, setting_of(remedy->key, &remedy->config).text,
                            remedy->overlap, remedy->overlap - own->scores.overlap,
                            remedy->storage_bits, remedy->drain_rate, 0);
    }
    for (size_t i = 1 + e->remedies.count; i < e->trial.outcome_count; i++, smaller++)
        hl_facts_add_change(trace->facts, hl_config_line_diff(config, &smaller->config).text,
                            own[i].scores.overlap, own[i].scores.overlap - own->scores.overlap,
                            own[i].storage_bits, own[i].scores.drain_rate, 0);
}

static size_t list_smaller(hl_point smaller[HALVINGS], hl_config config)
{
    size_t count = 0;
    hl_error unfit;
    while (count < HALVINGS && (config.entries /= 2) && hl_config_check(&config, &unfit) == HL_OK)
        smaller[count++] = (hl_point){config, &hl_model_engine};
    return count;
}

hl_status hl_gather_detector(const hl_fact_source *trace, const hl_config *config,
                             hl_explanation_taker *take, hl_error *err)
{
    hl_point smaller[HALVINGS];
    hl_trial_request how = {
        .points = smaller,
        .point_count = list_smaller(smaller, *config),
        .loops = trace->loop_truth,
        .observer = trace->observer,
        .progress = trace->progress,
        .context = trace->context,
    };
    HL_TRY(hl_reader_open(&how.reader, trace->path, &trace->window, err));
    hl_explanation explanation;
    hl_status status = hl_explain(&explanation, config, how, err);
    if (status == HL_OK && explanation.trial.outcomes->truth->count)
        describe(trace, &explanation, config, smaller);
    if (status == HL_OK && take)
        take(trace->context, &explanation);
    hl_explanation_free(&explanation);
    hl_reader_close(how.reader);
    return status;
}
