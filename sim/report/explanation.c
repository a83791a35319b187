/* The fields of an explanation. Causes, paths and changes are each listed weightiest first. */
#include "sim/report/explanation.h"

#include "sim/report/detector.h"
#include "sim/report/field_table.h"
#include "sim/report/paths.h"

// clang-format off
#define LOSS(F) \
    F(cause,         TEXT,  CSV SHOW(1, NULL),          IF(lost > 0, hl_cause_name(cause))) \
    F(lost,          REAL,  CSV SHOW(2, NULL),          lost) \
    F(share_of_loss, SHARE, CSV SHOW(3, "of the loss"), lost > 0 ? lost / e->total.total : 0)
HL_FIELDS(hl_loss_fields, LOSS, .name = "Loss");

#define EXPLAINED_PATH(F) \
    F(path,     GROUP(hl_path_fields), JSON, \
      hl_json_add_path(row, e->trial.profile, own->truth->paths[rank].path, symbols)) \
    F(rank,     COUNT, CSV,  rank + 1) \
    F(estimate, COUNT, CSV,  IF(estimate, estimate)) \
    F(loss,     GROUP(hl_loss_fields), CSV, \
      add_loss(row, hl_loss_main_cause(loss), loss->total, e))
HL_FIELDS(hl_explained_path_fields, EXPLAINED_PATH, .name = "ExplainedPath",
          .csv = "id, head, outcomes, rank, count, instructions, *, function, module, file, line, "
                 "complete");

#define CHANGE(F) \
    F(set,          TEXT, SHOW(1, "change"), json_sprintf("%s=%s", remedy->key->name, value.text)) \
    F(overlap,      REAL,  SHOW(2, NULL),     remedy->overlap) \
    F(gain,         REAL,  SHOW(3, NULL),     remedy->overlap - own->scores.overlap) \
    F(storage_bits, COUNT, SHOW(4, NULL),     remedy->storage_bits) \
    F(drain_rate,   COUNT, SHOW(5, NULL),     (uint64_t)remedy->drain_rate)
HL_FIELDS(hl_change_fields, CHANGE, .name = "Change");

#define EXPLANATION(F) \
    F(config,       ANY(HL_CONFIG_TYPE), JSON, hl_json_config(config)) \
    F(storage_bits, COUNT, JSON, own->storage_bits) \
    F(overlap,      REAL,  JSON, own->scores.overlap) \
    F(ceiling,      REAL,  JSON, own->scores.ceiling) \
    F(drain_rate,   COUNT, JSON, (uint64_t)own->scores.drain_rate) \
    F(causes,       LIST(hl_loss_fields), JSON, list_causes(e)) \
    F(paths,        LIST(hl_explained_path_fields), JSON, paths) \
    F(changes,      LIST(hl_change_fields), JSON, changes) \
    F(best_change,  OBJECT(hl_change_fields), JSON, IF(advice, describe_change(advice, own)))
HL_FIELDS(hl_explanation_fields, EXPLANATION, .name = "Explanation");
// clang-format on

static void add_loss(json_t *row, hl_cause cause, double lost, const hl_explanation *e)
{
    HL_SET_FIELDS(row, LOSS);
}

static json_t *list_causes(const hl_explanation *e)
{
    json_t *rows = json_array();
    hl_loss left = e->total;
    for (size_t i = 0; i < HL_CAUSE_COUNT; i++) {
        hl_cause worst = hl_loss_main_cause(&left);
        if (left.by[worst] > 0)
            add_loss(hl_json_new_row(rows), worst, left.by[worst], e);
        left.by[worst] = 0;
    }
    return rows;
}

json_t *hl_json_explained_path(const hl_explanation *e, size_t rank, hl_symbols *symbols)
{
    const hl_outcome *own = e->trial.outcomes;
    const hl_loss *loss = &e->losses[rank];
    uint64_t estimate = own->score.estimates[rank];
    json_t *row = json_object();
    HL_SET_FIELDS(row, EXPLAINED_PATH);
    return row;
}

static json_t *describe_change(const hl_remedy *remedy, const hl_outcome *own)
{
    hl_config_text value = hl_config_key_text(remedy->key, &remedy->config);
    json_t *row = json_object();
    HL_SET_FIELDS(row, CHANGE);
    return row;
}

json_t *hl_json_explanation(const hl_explanation *e, const hl_config *config, uint64_t top,
                            hl_symbols *symbols)
{
    const hl_outcome *own = e->trial.outcomes;
    const hl_remedy *advice = hl_explanation_advice(e);
    json_t *result = json_object(), *paths = json_array(), *changes = json_array();
    for (size_t i = 0; i < hl_json_bound(e->losers.count, top); i++)
        json_array_append_new(paths, hl_json_explained_path(e, e->losers.items[i], symbols));
    for (size_t i = 0; i < e->remedies.count; i++)
        json_array_append_new(changes, describe_change(&e->remedies.items[i], own));
    HL_SET_FIELDS(result, EXPLANATION);
    return result;
}
