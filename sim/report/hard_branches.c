/* A branch is named by its own line, and by the loop that holds it. */
#include "sim/report/hard_branches.h"

#include <stdlib.h>

#include "common/search.h"
#include "sim/report/field_table.h"
#include "sim/report/paths.h"
#include "sim/report/processes.h"

// clang-format off
#define HARD_BRANCH(F) \
    F(address,        ADDRESS, CSV,               branch->pc) \
    F(share,          SHARE,   CSV SHOW(1, NULL), hl_json_share(branch->mispredictions, total)) \
    F(mispredictions, COUNT,   CSV SHOW(2, NULL), branch->mispredictions) \
    F(runs,           COUNT,   CSV SHOW(3, NULL), branch->runs) \
    F(missed,         SHARE,   CSV SHOW(4, NULL), hl_json_share(branch->mispredictions, branch->runs)) \
    F(taken,          SHARE,   CSV SHOW(5, NULL), \
      IF(branch->kind == HL_TAKEN, hl_json_share(branch->taken, branch->runs))) \
    F(kind,           ONE_OF("conditional, ijump, icall"), CSV, \
      branch->kind == HL_TAKEN ? "conditional" : hl_kind_name(branch->kind)) \
    F(estimated,      FLAG,    CSV,               counted->is_estimate) \
    F(loop,           ADDRESS, CSV,               IF(loop, loop->head)) \
    F(loop_where,     TEXT,    NULLABLE,          IF(loop, name_loop(loop, symbols))) \
    HL_PROGRAM_FIELD(F, 6) \
    F(place,          GROUP(hl_place_fields), CSV SHOW(7, NULL), \
      hl_json_add_place(row, symbols, branch->pc, branch->seen_at))
HL_FIELDS(hl_hard_branch_fields, HARD_BRANCH, .name = "HardBranch",
          .screen = "*, where as branch, loop_where as loop");

#define HARD_BRANCHES(F) \
    F(predicted_branches,       COUNT, JSON, runs) \
    F(mispredictions,           COUNT, JSON, total) \
    F(mispredictions_estimated, FLAG,  JSON, counted->is_estimate) \
    F(hard_branches,            LIST(hl_hard_branch_fields), JSON, rows)
static HL_FIELDS(hard_branches_fields, HARD_BRANCHES, .name = "HardBranches");
// clang-format on

static json_t *name_loop(const hl_loop *loop, hl_symbols *symbols)
{
    json_t *place = json_object();
    hl_json_add_loop_place(place, symbols, loop);
    json_t *where = json_incref(json_object_get(place, "where"));
    json_decref(place);
    return where;
}

static int most_missed_first(const void *left, const void *right)
{
    const hl_predicted_branch *a = left, *b = right;
    int order = hl_compare(b->mispredictions, a->mispredictions);
    return order ? order : hl_compare(a->location, b->location);
}

/* The branches that the predictor was asked about, or would have been without sampling. */
static uint64_t count_predicted(const hl_trace_counts *counts)
{
    const uint64_t *kinds = counts->kinds;
    return kinds[HL_TAKEN] + kinds[HL_NOT_TAKEN] + kinds[HL_IJUMP] + kinds[HL_ICALL];
}

hl_status hl_json_add_hard_branches(json_t *result, const hl_loop_profile *found,
                                    const hl_code_filter *filter, uint64_t top, hl_symbols *symbols,
                                    hl_error *err)
{
    const hl_mispredictions *counted = found->mispredictions;
    HL_ARRAY(hl_predicted_branch) hard = {0};
    if (!hl_array_reserve(&hard, counted->branches.count + 1))
        return hl_fail_memory(err);
    uint64_t total = 0, runs = count_predicted(&found->counts);
    for (size_t i = 0; i < counted->branches.count; i++) {
        const hl_predicted_branch *branch = &counted->branches.items[i];
        total += branch->mispredictions;
        if (hl_is_hard_to_predict(branch))
            hard.items[hard.count++] = *branch;
    }
    qsort(hard.items, hard.count, sizeof *hard.items, most_missed_first);
    json_t *rows = json_array();
    for (size_t i = 0; i < hard.count && (!top || json_array_size(rows) < top); i++) {
        const hl_predicted_branch *branch = &hard.items[i];
        const hl_loop *loop = hl_loops_at(found->loops, branch->location);
        if ((filter->loop && (!loop || loop->head != filter->loop)) ||
            !hl_code_filter_passes_address(filter, symbols, branch->pc, branch->seen_at))
            continue;
        json_t *row = hl_json_new_row(rows);
        HL_SET_FIELDS(row, HARD_BRANCH);
    }
    free(hard.items);
    HL_SET_FIELDS(result, HARD_BRANCHES);
    return HL_OK;
}

void hl_json_join_hard_branches(json_t *sum, const json_t *results, uint64_t top)
{
    json_t *rows = json_object_get(sum, "hard_branches");
    hl_json_rank(rows, "mispredictions", NULL, top);
    hl_json_set_shares(rows, "share", "mispredictions", hl_json_count_at(sum, "mispredictions"));
    for (size_t i = 0; i < json_array_size(results); i++)
        if (json_is_true(json_object_get(json_array_get(results, i), "mispredictions_estimated")))
            json_object_set_new(sum, "mispredictions_estimated", json_true());
}
