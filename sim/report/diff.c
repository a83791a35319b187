/* The fields of a difference, and which paths are over the limit. */
#include "sim/report/diff.h"

#include <math.h>
#include <stdlib.h>

#include "sim/report/field_table.h"
#include "sim/report/paths.h"
#include "sim/report/trace.h"

const char *const hl_path_change_names[] = {"grew", "shrank", "came", "went", "same"};

static const char *const match_names[] = {
    [HL_MATCHED_BY_ADDRESS] = "address",
    [HL_MATCHED_BY_SOURCE] = "source",
    [HL_MATCHED_BY_CODE] = "code",
};

// clang-format off
#define GROWTH(F) \
    F(before,     COUNT,   CSV SHOW(2, NULL), before) \
    F(after,      COUNT,   CSV SHOW(3, NULL), after) \
    F(difference, INTEGER, CSV SHOW(4, NULL), (json_int_t)(after - before)) \
    F(growth,     SHARE, CSV SHOW(5, NULL), \
      IF(before, ((double)after - (double)before) / (double)before))

#define CHANGED_PATH(F) \
    F(path,       GROUP(hl_uncounted_path_fields), CSV SHOW(6, NULL), \
      hl_json_add_uncounted_path(row, side->profile, path, side->symbols)) \
    F(id_before,  ID,   CSV,               IF(pair->paths[HL_BEFORE], pair->paths[HL_BEFORE]->id)) \
    F(change,     TEXT, CSV SHOW(1, NULL), hl_path_change_names[change]) \
    GROWTH(F) \
    F(matched_by, TEXT, NULLABLE CSV,      match_names[pair->match]) \
    F(over,       FLAG, CSV,               over)
HL_FIELDS(hl_changed_path_fields, CHANGED_PATH, .name = "ChangedPath", .screen = "change, id, *",
          .csv = "change, id, id_before, before, after, difference, growth, over, matched_by, *, "
                 "complete");

#define TOTAL(F) \
    GROWTH(F) \
    F(over, FLAG, JSON, summary->total_is_over)
static HL_FIELDS(total_fields, TOTAL, .name = "DiffTotal");

#define DIFF(F) \
    F(complete, FLAG, JSON, \
      !hl_reader_flaw(readers[HL_BEFORE]) && !hl_reader_flaw(readers[HL_AFTER])) \
    F(by,       TEXT, JSON, hl_path_order_names[asked->weight]) \
    F(before,   OBJECT(hl_trace_fields), JSON, \
      hl_json_trace(asked->paths[HL_BEFORE], readers[HL_BEFORE])) \
    F(after,    OBJECT(hl_trace_fields), JSON, \
      hl_json_trace(asked->paths[HL_AFTER], readers[HL_AFTER])) \
    F(total,    OBJECT(total_fields), JSON, describe_total(asked, summary)) \
    F(changes,  ANY("Record<string, number>"), JSON, count_changes(summary)) \
    F(paths,    LIST(hl_changed_path_fields), JSON, rows)
static HL_FIELDS(diff_fields, DIFF, .name = "Diff");
// clang-format on

static hl_path_change change_of(const hl_path_pair *pair)
{
    if (pair->match == HL_UNMATCHED)
        return pair->paths[HL_AFTER] ? HL_PATH_CAME : HL_PATH_WENT;
    if (pair->weights[HL_AFTER] == pair->weights[HL_BEFORE])
        return HL_PATH_SAME;
    return pair->weights[HL_AFTER] > pair->weights[HL_BEFORE] ? HL_PATH_GREW : HL_PATH_SHRANK;
}

static bool is_over(const hl_diff_request *asked, uint64_t before, uint64_t after)
{
    return isfinite(asked->limit) && after > before &&
           (double)(after - before) * 100 > (double)before * asked->limit;
}

/* Counts the pair, and lists it if there is room. One that is over the limit is always listed. */
static void add_pair(json_t *rows, hl_diff_summary *summary, const hl_diff_request *asked,
                     const hl_path_pair *pair)
{
    int named = pair->paths[HL_AFTER] ? HL_AFTER : HL_BEFORE;
    const hl_diff_side *side = &asked->sides[named];
    const hl_path *path = pair->paths[named];
    if (!hl_code_filter_passes_path(&asked->filter, side->symbols, path))
        return;
    uint64_t before = pair->weights[HL_BEFORE], after = pair->weights[HL_AFTER];
    bool over = is_over(asked, before, after) &&
                (double)after * 100 >= (double)asked->totals[HL_AFTER] * asked->min_share;
    hl_path_change change = change_of(pair);
    summary->changes[change]++;
    summary->without_source += pair->lacks_source ? pair->weights[named] : 0;
    summary->over += over;
    if (change != HL_PATH_SAME && (over || !asked->top || json_array_size(rows) < asked->top)) {
        json_t *row = hl_json_new_row(rows);
        HL_SET_FIELDS(row, CHANGED_PATH);
    }
}

static json_t *describe_total(const hl_diff_request *asked, hl_diff_summary *summary)
{
    uint64_t before = asked->totals[HL_BEFORE], after = asked->totals[HL_AFTER];
    summary->total_is_over =
        !asked->filter.function && !asked->filter.module && is_over(asked, before, after);
    json_t *row = json_object();
    HL_SET_FIELDS(row, TOTAL);
    return row;
}

static json_t *count_changes(const hl_diff_summary *summary)
{
    json_t *counts = json_object();
    for (size_t i = 0; i < HL_PATH_CHANGE_COUNT; i++)
        json_object_set_new(counts, hl_path_change_names[i], hl_json_count(summary->changes[i]));
    return counts;
}

hl_status hl_json_diff(json_t **result, hl_diff_summary *summary, const hl_diff_request *asked,
                       hl_error *err)
{
    *result = NULL;
    *summary = (hl_diff_summary){0};
    hl_path_pairs pairs = {0};
    hl_status status = hl_diff_paths(asked->sides, asked->weight, &pairs, err);
    if (status == HL_OK) {
        const hl_reader *const *readers = asked->readers;
        json_t *rows = json_array();
        for (size_t i = 0; i < pairs.count; i++)
            add_pair(rows, summary, asked, &pairs.items[i]);
        *result = json_object();
        HL_SET_FIELDS(*result, DIFF);
    }
    free(pairs.items);
    return status;
}
