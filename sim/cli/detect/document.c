/* Describes the true paths, each engine's entries, and where two engines part. */
#include "models/score/spread.h"
#include "sim/cli/detect/result.h"
#include "sim/cli/support/config.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/scoring.h"
#include "sim/cli/support/table.h"

static json_t *path_row(const cli_detection *found, const cli_trace *trace, size_t rank)
{
    const hl_outcome *outcomes = found->trial.outcomes;
    const hl_true_path *path = &outcomes->truth->paths[rank];
    json_t *row = hl_json_path(found->trial.profile, path->path, trace->symbols);
    json_object_set_new(row, "share", hl_json_share(path->weight, outcomes->truth->total));
    for (size_t i = 0; i < found->engine_count; i++) {
        uint64_t estimate = outcomes[i].score.estimates[rank];
        json_object_set_new(row, found->engines[i],
                            estimate ? hl_json_count(estimate) : json_null());
    }
    return row;
}

static json_t *entry_row(const hl_credit *credit)
{
    char outcomes[64];
    bool legible = hl_key_outcomes(&credit->key, outcomes);
    json_t *row = json_object();
    json_object_set_new(row, "path",
                        credit->path ? hl_json_path_id(credit->path->path->id) : json_null());
    json_object_set_new(row, "estimate", hl_json_count(credit->estimate));
    json_object_set_new(row, "head", hl_json_address(credit->key.head));
    json_object_set_new(row, "signature", hl_json_address(credit->key.signature));
    json_object_set_new(row, "folded", json_boolean(credit->key.folded));
    json_object_set_new(row, "outcomes", hl_json_text(legible ? outcomes : NULL));
    return row;
}

static json_t *describe_intervals(const hl_outcome *outcome)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < outcome->intervals.count; i++) {
        const hl_interval *interval = &outcome->intervals.items[i];
        json_t *row = json_pack("{so so}", "start", hl_json_count(interval->start), "end",
                                hl_json_count(interval->end));
        json_object_update_new(row, hl_json_scores(&interval->scores));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *describe_engine(const hl_outcome *outcome, const hl_scoring *scoring)
{
    json_t *engine = hl_json_scores(&outcome->scores), *entries = json_array();
    json_object_set_new(engine, "cycles", hl_json_count(outcome->cycles));
    json_object_set_new(engine, "dropped", hl_json_count(outcome->dropped));
    json_object_set_new(engine, "scale", hl_json_count(outcome->detection.scale));
    if (scoring->interval)
        json_object_set_new(engine, "intervals", describe_intervals(outcome));
    for (size_t i = 0; i < outcome->score.credit_count; i++)
        json_array_append_new(entries, entry_row(&outcome->score.credits[i]));
    json_object_set_new(engine, "entries", entries);
    return engine;
}

static json_t *real_or_null(double value)
{
    return isnan(value) ? json_null() : json_real(value);
}

static json_t *describe_spread(const cli_detection *found)
{
    json_t *scores = json_object();
    for (const hl_score_kind *kind = hl_score_kinds; kind->name; kind++) {
        hl_spread spread = {0};
        for (size_t i = 0; i < found->trial.outcome_count; i++)
            if (!i || i >= found->engine_count)
                hl_spread_add(&spread, hl_score_value(kind, &found->trial.outcomes[i].scores));
        json_object_set_new(scores, kind->name,
                            json_pack("{so so so so}", "mean", real_or_null(spread.mean),
                                      "deviation", real_or_null(hl_spread_deviation(&spread)),
                                      "min", real_or_null(spread.least), "max",
                                      real_or_null(spread.most)));
    }
    return scores;
}

static json_t *describe_divergence(const hl_divergence *at, uint32_t ways)
{
    json_t *place = json_object();
    json_object_set_new(place, "branch", hl_json_count(at->number));
    json_object_set_new(place, "thread", hl_json_count(at->thread));
    json_object_set_new(place, "pc", hl_json_address(at->branch.pc));
    json_object_set_new(place, "set", hl_json_count(at->entry / ways));
    json_object_set_new(place, "way", hl_json_count(at->entry % ways));
    return place;
}

static void add_verdict(json_t *document, const cli_detection *found)
{
    bool decided = found->verdict == HL_AGREE || found->verdict == HL_DISAGREE;
    json_object_set_new(document, "agree",
                        decided ? json_boolean(found->verdict == HL_AGREE) : json_null());
    if (found->verdict == HL_DISAGREE || found->verdict == HL_UNDECIDED)
        json_object_set_new(
            document, "first_difference",
            describe_divergence(&found->divergence, hl_config_ways(&found->config)));
}

json_t *cli_detection_document(const cli_detection *found, const cli_trace *trace, uint64_t top)
{
    const hl_outcome *outcomes = found->trial.outcomes;
    json_t *document = cli_trace_document(trace), *paths = json_array();
    json_object_set_new(document, "config", hl_json_config(&found->config));
    if (found->user_model)
        json_object_set_new(document, "user_model", json_string(found->user_model));
    json_object_set_new(document, "storage_bits", hl_json_count(outcomes->storage_bits));
    json_object_set_new(document, "never_filled", json_boolean(outcomes->never_filled));
    add_verdict(document, found);
    for (size_t rank = 0; rank < outcomes->truth->count && (!top || rank < top); rank++)
        json_array_append_new(paths, path_row(found, trace, rank));
    json_object_set_new(document, "paths", paths);
    for (size_t i = 0; i < found->engine_count; i++)
        json_object_set_new(document, found->engines[i],
                            describe_engine(&outcomes[i], &found->scoring));
    if (found->trial.outcome_count > found->engine_count)
        json_object_set_new(document, "spread", describe_spread(found));
    return document;
}
