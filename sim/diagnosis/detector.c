/* Gathers what `explain` knows of a detector, and how smaller tables would fare. */
#include "models/config/check.h"
#include "models/config/line.h"
#include "sim/diagnosis/facts.h"
#include "sim/report/paths.h"

enum {
    HALVINGS = 4
};

static json_t *setting_of(const hl_config_key *key, const hl_config *config)
{
    return json_sprintf("%s=%s", key->name, hl_config_key_text(key, config).text);
}

/* The remedies come best first. */
static void add_remedy(json_t *row, const hl_explanation *e, const hl_config *config,
                       hl_cause cause)
{
    double needed = e->trial.outcomes->scores.overlap + HL_LEAST_GAIN;
    for (size_t i = 0; i < e->remedies.count; i++) {
        const hl_remedy *remedy = &e->remedies.items[i];
        if (remedy->overlap < needed || remedy->key->remedy.cause != cause)
            continue;
        json_object_set_new(row, "setting", setting_of(remedy->key, config));
        json_object_set_new(row, "remedy", setting_of(remedy->key, &remedy->config));
        json_object_set_new(row, "remedy_overlap", json_real(remedy->overlap));
        json_object_set_new(row, "remedy_bits", hl_json_count(remedy->storage_bits));
        return;
    }
}

static const hl_path *worst_hit(const hl_explanation *e, hl_cause cause)
{
    size_t worst = e->losers.items[0];
    for (size_t i = 0; i < e->losers.count; i++)
        if (e->losses[e->losers.items[i]].by[cause] > e->losses[worst].by[cause])
            worst = e->losers.items[i];
    return e->trial.outcomes->truth->paths[worst].path;
}

static void describe_loss(const hl_examination *trace, const hl_explanation *e,
                          const hl_config *config, hl_cause cause)
{
    const hl_outcome *own = e->trial.outcomes;
    const hl_path *path = worst_hit(e, cause);
    json_t *row = json_pack("{ss sf sf so so}", "cause", hl_cause_name(cause), "lost",
                            e->total.by[cause], "overlap", own->scores.overlap, "storage_bits",
                            hl_json_count(own->storage_bits), "path", hl_json_id(path->id));
    add_remedy(row, e, config, cause);
    hl_facts_add_place(row, trace->symbols, path->head, path->seen_at);
    hl_facts_add(trace->facts, "losses", row);
}

static void describe_change(json_t *facts, json_t *setting, double overlap, uint64_t storage_bits,
                            const hl_outcome *own)
{
    hl_facts_add(facts, "changes",
                 json_pack("{so sf sf so}", "setting", setting, "overlap", overlap, "gain",
                           overlap - own->scores.overlap, "storage_bits",
                           hl_json_count(storage_bits)));
}

static void describe_audit(json_t *facts, const hl_outcome *own, const hl_config *config)
{
    hl_facts_add(facts, "audits",
                 json_pack("{sb ss so so sf sf sf sf so so}", "swept", false, "config",
                           hl_config_line_of(config).text, "entries",
                           hl_json_count(config->entries), "storage_bits",
                           hl_json_count(own->storage_bits), "overlap", own->scores.overlap,
                           "ceiling", own->scores.ceiling, "top_weight", own->scores.top_weight,
                           "aliased", own->scores.aliased, "dropped", hl_json_count(own->dropped),
                           "distinct_paths", hl_json_count(own->distinct_paths)));
}

static void describe(const hl_examination *trace, const hl_explanation *e, const hl_config *config,
                     const hl_point *smaller)
{
    const hl_outcome *own = e->trial.outcomes;
    describe_audit(trace->facts, own, config);
    for (unsigned cause = 0; cause < HL_CAUSE_COUNT; cause++)
        if (e->total.by[cause] > 0)
            describe_loss(trace, e, config, (hl_cause)cause);
    for (size_t i = 0; i < e->remedies.count; i++) {
        const hl_remedy *remedy = &e->remedies.items[i];
        describe_change(trace->facts, setting_of(remedy->key, &remedy->config), remedy->overlap,
                        remedy->storage_bits, own);
    }
    for (size_t i = 1 + e->remedies.count; i < e->trial.outcome_count; i++, smaller++)
        describe_change(trace->facts, json_sprintf("entries=%u", smaller->config.entries),
                        own[i].scores.overlap, own[i].storage_bits, own);
}

static size_t list_smaller(hl_point smaller[HALVINGS], hl_config config)
{
    size_t count = 0;
    hl_error unfit;
    while (count < HALVINGS && (config.entries /= 2) && hl_config_check(&config, &unfit) == HL_OK)
        smaller[count++] = (hl_point){config, &hl_model_engine};
    return count;
}

hl_status hl_gather_detector(const hl_examination *trace, const hl_config *config,
                             hl_explanation_taker *look, hl_error *err)
{
    hl_point smaller[HALVINGS];
    hl_trial_request how = {
        .points = smaller,
        .point_count = list_smaller(smaller, *config),
        .progress = trace->progress,
        .context = trace->context,
    };
    HL_TRY(hl_reader_open(&how.reader, trace->path, &trace->window, err));
    hl_explanation explanation;
    hl_status status = hl_explain(&explanation, config, how, err);
    if (status == HL_OK && explanation.trial.outcomes->truth->count)
        describe(trace, &explanation, config, smaller);
    if (status == HL_OK && look)
        look(trace->context, &explanation);
    hl_explanation_free(&explanation);
    hl_reader_close(how.reader);
    return status;
}
