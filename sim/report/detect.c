/* The fields of the true paths, of each engine's table and scores, and of where two differ. */
#include "sim/report/detect.h"

#include <string.h>

#include "models/score/spread.h"
#include "sim/report/detector.h"
#include "sim/report/engine_fields.h"
#include "sim/report/field_table.h"
#include "sim/report/loops.h"
#include "sim/report/naming.h"
#include "sim/report/paths.h"

// clang-format off
#define EACH_ENGINE(X, F) X(F, model) X(F, rtl) X(F, systemc)

#define ESTIMATE(F, engine) F(engine, COUNT, NULLABLE CSV, \
    ONLY_IF(outcome_of(found, #engine), estimate_of(outcome_of(found, #engine), rank)))
#define CROSSED_AT(F, crossing) \
    F(crossed_at, COUNT, CSV, IF(crossing, (crossing)->at))
#define DETECTED_PATH(F) \
    F(path,  GROUP(hl_path_fields), CSV SHOW(1, NULL), \
      hl_json_add_path(row, found->trial.profile, truth->paths[rank].path, symbols)) \
    F(share, SHARE, CSV,               hl_json_share(truth->paths[rank].weight, truth->total)) \
    EACH_ENGINE(ESTIMATE, F) \
    CROSSED_AT(F, hl_hot_rows_path_crossing(&found->rows, rank))
HL_FIELDS(hl_detected_path_fields, DETECTED_PATH, .name = "DetectedPath",
          .csv = "id, head, latch, outcomes, closed, count, instructions, share, model, rtl, "
                 "systemc, *, complete, crossed_at");

#define JUDGED_LOOP(F) \
    F(loop,          GROUP(hl_named_loop_fields), JSON, \
      json_object_update_new(row, hl_json_named_loop(&outcome->naming, verdict->named, symbols))) \
    F(names_top_two, FLAG, JSON, verdict->names_top_two)
static HL_FIELDS(judged_loop_fields, JUDGED_LOOP, .name = "JudgedLoop");

#define JUDGED(F, engine) F(engine, OBJECT(judged_loop_fields), NULLABLE, \
    ONLY_IF(outcome_of(found, #engine), judge(found, outcome_of(found, #engine), rank, symbols)))
#define DETECTED_LOOP(F) \
    F(head,           ADDRESS, JSON, loop->head) \
    F(instructions,   COUNT,   JSON, loop->instructions) \
    F(share,          SHARE,   JSON, hl_json_share(loop->instructions, total)) \
    F(trips,          COUNT,   JSON, loop->trips.total) \
    F(top_iterations, LIST(hl_iteration_fields), JSON, \
      hl_json_commonest(found->loops.loops, loop, HL_NAMED_ITERATIONS)) \
    F(place,          GROUP(hl_place_fields), SHOW(1, NULL), \
      hl_json_add_loop_place(row, symbols, loop)) \
    EACH_ENGINE(JUDGED, F) \
    CROSSED_AT(F, hl_hot_rows_loop_crossing(&found->rows, rank)) \
    F(estimate,       COUNT,   JSON, NOT_IN_JSON) \
    F(first,          TEXT,    JSON, NOT_IN_JSON) \
    F(second,         TEXT,    JSON, NOT_IN_JSON) \
    F(right,          FLAG,    JSON, NOT_IN_JSON)
HL_FIELDS(hl_detected_loop_fields, DETECTED_LOOP, .name = "DetectedLoop");

#define ENTRY(F) \
    F(path,      ID,      JSON, IF(credit->path, credit->path->path->id)) \
    F(estimate,  COUNT,   JSON, credit->estimate) \
    F(head,      ADDRESS, JSON, credit->key.head) \
    F(signature, ADDRESS, JSON, credit->key.signature) \
    F(folded,    FLAG,    JSON, credit->key.folded) \
    F(outcomes,  TEXT,    JSON, IF(hl_key_outcomes(&credit->key, outcomes), outcomes))
static HL_FIELDS(entry_fields, ENTRY, .name = "TableEntry");

#define INTERVAL(F) \
    F(start,  COUNT, SHOW(1, NULL), interval->start) \
    F(end,    COUNT, JSON,          interval->end) \
    F(scores, GROUP(hl_score_fields), SHOW(2, NULL), \
      json_object_update_new(row, hl_json_scores(&interval->scores)))
HL_FIELDS(hl_interval_fields, INTERVAL, .name = "IntervalScores",
          .screen = "*, -loop_recall, -top_two_named, -layout_gain, -top_weight, -aliased");

#define ENGINE(F) \
    HL_ENGINE_FIELDS(F) \
    F(scale,        COUNT, JSON,          outcome->detection.scale) \
    F(intervals,    LIST(hl_interval_fields), JSON, \
      ONLY_IF(scoring->interval, list_intervals(outcome))) \
    F(entries,      LIST(entry_fields), JSON, list_entries(outcome)) \
    F(loops,        LIST(hl_named_loop_fields), JSON, \
      hl_json_named_loops(&outcome->naming, top, symbols))
HL_FIELDS(hl_engine_fields, ENGINE, .name = "Engine", .screen = HL_ENGINE_SCREEN);

#define SPREAD(F) \
    F(score,     TEXT, SHOW(1, NULL),          NOT_IN_JSON) \
    F(mean,      REAL, NULLABLE SHOW(2, NULL), spread.mean) \
    F(deviation, REAL, NULLABLE SHOW(3, NULL), hl_spread_deviation(&spread)) \
    F(min,       REAL, NULLABLE SHOW(4, NULL), spread.least) \
    F(max,       REAL, NULLABLE SHOW(5, NULL), spread.most)
HL_FIELDS(hl_spread_fields, SPREAD, .name = "Spread");

#define DIFFERENCE(F) \
    F(branch, COUNT,   JSON, at->number) \
    F(thread, COUNT,   JSON, at->thread) \
    F(pc,     ADDRESS, JSON, at->branch.pc) \
    F(set,    COUNT,   JSON, at->entry / ways) \
    F(way,    COUNT,   JSON, at->entry % ways)
static HL_FIELDS(difference_fields, DIFFERENCE, .name = "FirstDifference");

#define OUTCOME(F, engine) F(engine, OBJECT(hl_engine_fields), JSON, \
    ONLY_IF(outcome_of(found, #engine), \
            describe_engine(outcome_of(found, #engine), scoring, top, symbols)))
#define DETECT(F) \
    F(config,           ANY(HL_CONFIG_TYPE), JSON, hl_json_config(&found->config)) \
    F(user_model,       TEXT,  JSON, ONLY_IF(found->user_model, found->user_model)) \
    F(storage_bits,     COUNT, JSON, found->trial.outcomes->storage_bits) \
    F(never_filled,     FLAG,  JSON, found->trial.outcomes->never_filled) \
    F(agree,            FLAG, JSON, \
      IF(verdict == HL_AGREE || verdict == HL_DISAGREE, verdict == HL_AGREE)) \
    F(first_difference, OBJECT(difference_fields), JSON, \
      ONLY_IF(verdict == HL_DISAGREE || verdict == HL_UNDECIDED, describe_difference(found))) \
    F(paths,            LIST(hl_detected_path_fields), JSON, list_paths(found, top, symbols)) \
    F(loops,            LIST(hl_detected_loop_fields), JSON, \
      hl_json_detected_loops(found, symbols)) \
    F(threshold,        COUNT, JSON, found->rows.threshold) \
    EACH_ENGINE(OUTCOME, F) \
    F(spread,           ANY("Record<string, Spread>"), JSON, \
      ONLY_IF(found->trial.outcome_count > found->engine_count, \
              hl_json_spread(&found->trial, found->engine_count)))
static HL_FIELDS(detect_fields, DETECT, .name = "Detect");
// clang-format on

/* NULL if that engine did not run. */
static const hl_outcome *outcome_of(const hl_detect_run *found, const char *engine)
{
    for (size_t i = 0; i < found->engine_count; i++)
        if (strcmp(found->engines[i], engine) == 0)
            return &found->trial.outcomes[i];
    return NULL;
}

static json_t *estimate_of(const hl_outcome *outcome, size_t rank)
{
    uint64_t estimate = outcome->score.estimates[rank];
    return estimate ? hl_json_count(estimate) : json_null();
}

static json_t *list_paths(const hl_detect_run *found, uint64_t top, hl_symbols *symbols)
{
    const hl_truth *truth = found->trial.outcomes->truth;
    json_t *rows = json_array();
    for (size_t rank = 0; rank < hl_json_bound(truth->count, top); rank++) {
        json_t *row = hl_json_new_row(rows);
        HL_SET_FIELDS(row, DETECTED_PATH);
    }
    return rows;
}

static json_t *judge(const hl_detect_run *found, const hl_outcome *outcome, size_t rank,
                     hl_symbols *symbols)
{
    const hl_loop_verdict *verdict =
        hl_hot_rows_verdict(&found->rows, (size_t)(outcome - found->trial.outcomes), rank);
    if (!verdict->named)
        return json_null();
    json_t *row = json_object();
    HL_SET_FIELDS(row, JUDGED_LOOP);
    return row;
}

json_t *hl_json_detected_loops(const hl_detect_run *found, hl_symbols *symbols)
{
    size_t count = 0;
    const hl_loop *loops = found->rows.loops ? hl_loops_list(found->loops.loops, &count) : NULL;
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += loops[i].instructions;
    json_t *rows = json_array();
    for (size_t rank = 0; rank < found->rows.loops; rank++) {
        const hl_loop *loop = &loops[rank];
        json_t *row = hl_json_new_row(rows);
        HL_SET_FIELDS(row, DETECTED_LOOP);
    }
    return rows;
}

static json_t *list_entries(const hl_outcome *outcome)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < outcome->score.credit_count; i++) {
        const hl_credit *credit = &outcome->score.credits[i];
        char outcomes[64];
        HL_SET_FIELDS(hl_json_new_row(rows), ENTRY);
    }
    return rows;
}

static json_t *list_intervals(const hl_outcome *outcome)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < outcome->intervals.count; i++) {
        const hl_interval *interval = &outcome->intervals.items[i];
        json_t *row = hl_json_new_row(rows);
        HL_SET_FIELDS(row, INTERVAL);
    }
    return rows;
}

static json_t *describe_engine(const hl_outcome *outcome, const hl_scoring *scoring, uint64_t top,
                               hl_symbols *symbols)
{
    json_t *row = json_object();
    HL_SET_FIELDS(row, ENGINE);
    return row;
}

json_t *hl_json_spread(const hl_trial *trial, size_t engine_count)
{
    json_t *scores = json_object();
    for (const hl_score_kind *kind = hl_score_kinds; kind->name; kind++) {
        hl_spread spread = {0};
        for (size_t i = 0; i < trial->outcome_count; i++)
            if (!i || i >= engine_count)
                hl_spread_add(&spread, hl_score_value(kind, &trial->outcomes[i].scores));
        json_t *row = json_object();
        HL_SET_FIELDS(row, SPREAD);
        json_object_set_new(scores, kind->name, row);
    }
    return scores;
}

static json_t *describe_difference(const hl_detect_run *found)
{
    const hl_divergence *at = &found->divergence;
    uint32_t ways = hl_config_ways(&found->config);
    json_t *row = json_object();
    HL_SET_FIELDS(row, DIFFERENCE);
    return row;
}

json_t *hl_json_detect(const hl_detect_run *found, uint64_t top, hl_symbols *symbols)
{
    const hl_scoring *scoring = &found->scoring;
    hl_verdict verdict = found->verdict;
    json_t *result = json_object();
    HL_SET_FIELDS(result, DETECT);
    return result;
}
