/* Describes the true paths, each engine's entries, and where two engines part. */
#include "sim/cli/support/trial.h"

#include "sim/cli/support/config.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/table.h"

static json_t *path_row(const cli_trace *trace, const hl_trial *trial, size_t rank)
{
    const hl_true_path *path = &trial->truth.paths[rank];
    json_t *row = cli_path_row(trial->profile, path->path, trace->symbols);
    json_object_set_new(row, "share", cli_json_share(path->weight, trial->truth.total));
    for (size_t i = 0; i < trial->result_count; i++) {
        uint64_t estimate = trial->results[i].score.estimates[rank];
        json_object_set_new(row, trial->results[i].engine->name,
                            estimate ? cli_json_count(estimate) : json_null());
    }
    return row;
}

static json_t *entry_row(const hl_credit *credit)
{
    char outcomes[64];
    bool legible = hl_key_outcomes(&credit->key, outcomes);
    json_t *row = json_object();
    json_object_set_new(row, "path",
                        credit->path ? cli_json_path_id(credit->path->path->id) : json_null());
    json_object_set_new(row, "estimate", cli_json_count(credit->estimate));
    json_object_set_new(row, "head", cli_json_address(credit->key.head));
    json_object_set_new(row, "signature", cli_json_address(credit->key.signature));
    json_object_set_new(row, "folded", json_boolean(credit->key.folded));
    json_object_set_new(row, "outcomes", cli_json_text(legible ? outcomes : NULL));
    return row;
}

json_t *cli_trial_scores(const hl_trial_result *result)
{
    json_t *scores = json_object();
    json_object_set_new(scores, "overlap", json_real(result->score.overlap));
    json_object_set_new(scores, "ceiling", json_real(result->score.ceiling));
    json_object_set_new(scores, "top_weight", json_real(result->score.top_weight));
    json_object_set_new(scores, "aliased", json_real(result->score.aliased));
    json_object_set_new(scores, "cycles", cli_json_count(result->detection.cycles));
    json_object_set_new(scores, "dropped", cli_json_count(result->detection.dropped));
    json_object_set_new(scores, "scale", cli_json_count(result->detection.scale));
    return scores;
}

static json_t *describe_engine(const hl_trial_result *result)
{
    json_t *engine = cli_trial_scores(result), *entries = json_array();
    for (size_t i = 0; i < result->score.credit_count; i++)
        json_array_append_new(entries, entry_row(&result->score.credits[i]));
    json_object_set_new(engine, "entries", entries);
    return engine;
}

static json_t *describe_divergence(const hl_divergence *at, const hl_config *config)
{
    json_t *place = json_object();
    json_object_set_new(place, "branch", cli_json_count(at->number));
    json_object_set_new(place, "thread", cli_json_count(at->thread));
    json_object_set_new(place, "pc", cli_json_address(at->branch.pc));
    json_object_set_new(place, "set", cli_json_count(at->entry / config->ways));
    json_object_set_new(place, "way", cli_json_count(at->entry % config->ways));
    return place;
}

json_t *cli_trial_document(const cli_trace *trace, const hl_config *config, const hl_trial *trial,
                           uint64_t top)
{
    hl_verdict verdict = trial->verdict;
    bool decided = verdict == HL_AGREE || verdict == HL_DISAGREE;
    json_t *document = cli_trace_document(trace), *paths = json_array();
    json_object_set_new(document, "config", cli_json_config(config));
    json_object_set_new(document, "storage_bits", cli_json_count(hl_config_storage(config).total));
    json_object_set_new(document, "agree",
                        decided ? json_boolean(verdict == HL_AGREE) : json_null());
    if (verdict == HL_DISAGREE || verdict == HL_UNDECIDED)
        json_object_set_new(document, "first_difference",
                            describe_divergence(&trial->divergence, config));
    for (size_t rank = 0; rank < trial->truth.count && (!top || rank < top); rank++)
        json_array_append_new(paths, path_row(trace, trial, rank));
    json_object_set_new(document, "paths", paths);
    for (size_t i = 0; i < trial->result_count; i++)
        json_object_set_new(document, trial->results[i].engine->name,
                            describe_engine(&trial->results[i]));
    return document;
}
