/* Lists causes, paths and changes, each in the order of its weight. */
#include "sim/report/explanation.h"

#include "sim/report/detector.h"
#include "sim/report/paths.h"

static json_t *loss_row(const char *cause, double lost, const hl_explanation *e)
{
    return json_pack("{ss? sf sf}", "cause", cause, "lost", lost, "share_of_loss",
                     lost > 0 ? lost / e->total.total : 0);
}

static json_t *cause_rows(const hl_explanation *e)
{
    json_t *rows = json_array();
    hl_loss left = e->total;
    for (size_t i = 0; i < HL_CAUSE_COUNT; i++) {
        hl_cause worst = hl_loss_main_cause(&left);
        if (left.by[worst] > 0)
            json_array_append_new(rows, loss_row(hl_cause_name(worst), left.by[worst], e));
        left.by[worst] = 0;
    }
    return rows;
}

json_t *hl_json_explained_path(const hl_explanation *e, size_t rank, hl_symbols *symbols)
{
    const hl_outcome *own = e->trial.outcomes;
    const hl_loss *loss = &e->losses[rank];
    uint64_t estimate = own->score.estimates[rank];
    json_t *row = hl_json_path(e->trial.profile, own->truth->paths[rank].path, symbols);
    json_object_set_new(row, "rank", hl_json_count(rank + 1));
    json_object_set_new(row, "estimate", estimate ? hl_json_count(estimate) : json_null());
    json_object_update_new(
        row,
        loss_row(loss->total > 0 ? hl_cause_name(hl_loss_main_cause(loss)) : NULL, loss->total, e));
    return row;
}

static json_t *path_rows(const hl_explanation *e, hl_symbols *symbols, uint64_t top)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < e->losers.count && (!top || i < top); i++)
        json_array_append_new(rows, hl_json_explained_path(e, e->losers.items[i], symbols));
    return rows;
}

static json_t *change_row(const hl_remedy *remedy, const hl_outcome *own)
{
    hl_config_text value = hl_config_key_text(remedy->key, &remedy->config);
    return json_pack("{so sf sf so}", "set", json_sprintf("%s=%s", remedy->key->name, value.text),
                     "overlap", remedy->overlap, "gain", remedy->overlap - own->scores.overlap,
                     "storage_bits", hl_json_count(remedy->storage_bits));
}

json_t *hl_json_explanation(const hl_explanation *e, const hl_config *config, uint64_t top,
                            hl_symbols *symbols)
{
    const hl_outcome *own = e->trial.outcomes;
    const hl_remedy *advice = hl_explanation_advice(e);
    json_t *document = json_object(), *changes = json_array();
    for (size_t i = 0; i < e->remedies.count; i++)
        json_array_append_new(changes, change_row(&e->remedies.items[i], own));
    json_object_set_new(document, "config", hl_json_config(config));
    json_object_set_new(document, "storage_bits", hl_json_count(own->storage_bits));
    json_object_set_new(document, "overlap", json_real(own->scores.overlap));
    json_object_set_new(document, "ceiling", json_real(own->scores.ceiling));
    json_object_set_new(document, "causes", cause_rows(e));
    json_object_set_new(document, "paths", path_rows(e, symbols, top));
    json_object_set_new(document, "changes", changes);
    json_object_set_new(document, "best_change", advice ? change_row(advice, own) : json_null());
    return document;
}
