/* The fields of a difference, and which paths are over the limit. */
#include "sim/report/diff.h"

#include <math.h>
#include <stdlib.h>

#include "common/search.h"
#include "sim/report/field_table.h"
#include "sim/report/paths.h"
#include "sim/report/processes.h"
#include "sim/report/trace.h"

const char *const hl_path_change_names[] = {"grew", "shrank", "came", "went", "same"};

static const char *const match_names[] = {
    [HL_MATCHED_BY_ADDRESS] = "address",
    [HL_MATCHED_BY_SOURCE] = "source",
    [HL_MATCHED_BY_CODE] = "code",
};

// clang-format off
#define GROWTH(F) \
    F(before,     COUNT,   CSV SHOW(2, NULL), IF(has_before, before)) \
    F(after,      COUNT,   CSV SHOW(3, NULL), IF(has_after, after)) \
    F(difference, INTEGER, CSV SHOW(4, NULL), IF(has_before && has_after, (json_int_t)(after - before))) \
    F(growth,     SHARE, CSV SHOW(5, NULL), \
      IF(before && has_after, ((double)after - (double)before) / (double)before))

#define CHANGED_PATH(F) \
    F(path,       GROUP(hl_uncounted_path_fields), CSV SHOW(7, NULL), \
      hl_json_add_uncounted_path(row, side->profile, path, side->symbols)) \
    F(id_before,  ID,   CSV,               IF(pair->paths[HL_BEFORE], pair->paths[HL_BEFORE]->id)) \
    F(change,     TEXT, CSV SHOW(1, NULL), hl_path_change_names[change]) \
    GROWTH(F) \
    F(matched_by, TEXT, NULLABLE CSV,      match_names[pair->match]) \
    F(over,       FLAG, CSV,               over) \
    F(program,    TEXT, NULLABLE CSV SHOW(6, NULL) ONLY(HL_SCREEN_PROGRAMS), \
      IF(program.sides[named], hl_json_program(program.sides[named]->busiest)))
HL_FIELDS(hl_changed_path_fields, CHANGED_PATH, .name = "ChangedPath", .screen = "change, id, *",
          .csv = "change, id, id_before, before, after, difference, growth, over, matched_by, *, "
                 "complete, program");

#define TOTAL(F) \
    GROWTH(F) \
    F(over, FLAG, JSON, summary->total_is_over)
static HL_FIELDS(total_fields, TOTAL, .name = "DiffTotal");

#define DIFF(F) \
    F(complete, FLAG, JSON, \
      json_is_true(json_object_get(before, "complete")) && \
      json_is_true(json_object_get(after, "complete"))) \
    F(by,       TEXT, JSON, hl_path_order_names[asked->weight]) \
    F(estimated, FLAG, JSON, asked->estimated) \
    F(before,   OBJECT(hl_trace_fields), JSON, before) \
    F(after,    OBJECT(hl_trace_fields), JSON, after) \
    F(total,    OBJECT(total_fields), JSON, describe_total(asked, summary)) \
    F(changes,  ANY("Record<string, number>"), JSON, count_changes(summary)) \
    F(paths,    LIST(hl_changed_path_fields), JSON, choose_rows(rows, asked))
HL_FIELDS(hl_diff_fields, DIFF, .name = "Diff");
// clang-format on

static hl_path_change change_of(const hl_path_pair *pair)
{
    if (pair->match == HL_UNMATCHED)
        return pair->paths[HL_AFTER] ? HL_PATH_CAME : HL_PATH_WENT;
    if (pair->weights[HL_AFTER] == pair->weights[HL_BEFORE])
        return HL_PATH_SAME;
    return pair->weights[HL_AFTER] > pair->weights[HL_BEFORE] ? HL_PATH_GREW : HL_PATH_SHRANK;
}

bool hl_grew_over(double percent, uint64_t before, uint64_t after)
{
    return isfinite(percent) && after > before &&
           (double)(after - before) * 100 > (double)before * percent;
}

/* Even with -g, the start-up code that the linker adds has no lines. */
bool hl_diff_lacks_source(const hl_diff_summary *summary, const hl_diff_request *asked)
{
    return summary->without_source > asked->totals[HL_AFTER] / 100;
}

/* Counts the pair, and lists it if there is room. One that is over the limit is always listed. */
static void add_pair(json_t *rows, hl_diff_summary *summary, const hl_diff_request *asked,
                     hl_program_pair program, const hl_diff_side sides[HL_SIDES],
                     const hl_path_pair *pair)
{
    int named = pair->paths[HL_AFTER] ? HL_AFTER : HL_BEFORE;
    bool has_before = !asked->estimated || pair->paths[HL_BEFORE];
    bool has_after = !asked->estimated || pair->paths[HL_AFTER];
    const hl_diff_side *side = &sides[named];
    const hl_path *path = pair->paths[named];
    if (!hl_code_filter_passes_path(&asked->filter, side->symbols, path))
        return;
    uint64_t before = pair->weights[HL_BEFORE], after = pair->weights[HL_AFTER];
    bool over = hl_grew_over(asked->limit, before, after) &&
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
    const bool has_before = true, has_after = true;
    summary->total_is_over = !asked->filter.function && !asked->filter.module &&
                             hl_grew_over(asked->limit, before, after);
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

static hl_status add_pairs(json_t *rows, hl_diff_summary *summary, const hl_diff_request *asked,
                           hl_program_pair program, const hl_diff_side sides[HL_SIDES],
                           hl_error *err)
{
    hl_path_pairs pairs = {0};
    json_t *own = json_array();
    hl_status status = hl_diff_paths(sides, asked->weight, &pairs, err);
    for (size_t i = 0; status == HL_OK && i < pairs.count; i++)
        add_pair(own, summary, asked, program, sides, &pairs.items[i]);
    json_array_extend(rows, own);
    json_decref(own);
    free(pairs.items);
    return status;
}

hl_status hl_json_diff_program(json_t *rows, hl_diff_summary *summary, const hl_diff_request *asked,
                               hl_program_pair program, const hl_diff_side sides[HL_SIDES],
                               hl_error *err)
{
    /* A program that one run lacks is compared with the same build having done nothing. */
    hl_profile *idle;
    HL_TRY(hl_profile_create(&idle, err));
    hl_diff_side both[HL_SIDES];
    for (int side = 0; side < HL_SIDES; side++)
        both[side] = program.sides[side]
                         ? sides[side]
                         : (hl_diff_side){idle, sides[!side].symbols, sides[!side].modules, NULL};
    hl_status status = add_pairs(rows, summary, asked, program, both, err);
    hl_profile_free(idle);
    return status;
}

/* The estimates of the paths that were decoded. The caller frees them; NULL without memory. */
static uint64_t *list_estimates(const hl_decoding *decoding, const hl_profile *paths)
{
    size_t count;
    hl_profile_paths(paths, &count);
    uint64_t *estimates = calloc(count + 1, sizeof *estimates);
    for (size_t i = 0; estimates && i < decoding->score.credit_count; i++)
        if (decoding->entries[i].path)
            estimates[decoding->entries[i].walk.path] += decoding->entries[i].credit->estimate;
    return estimates;
}

hl_status hl_json_diff_dumps(json_t *rows, hl_diff_summary *summary, const hl_diff_request *asked,
                             const hl_decoded_dump dumps[HL_SIDES], hl_error *err)
{
    hl_profile *none;
    HL_TRY(hl_profile_create(&none, err));
    hl_diff_side sides[HL_SIDES];
    for (int side = 0; side < HL_SIDES; side++) {
        const hl_decoding *decoding = &dumps[side].decoding;
        const hl_profile *paths = decoding->walker.profile ? decoding->walker.profile : none;
        sides[side] = (hl_diff_side){paths, decoding->code_symbols, &decoding->modules,
                                     list_estimates(decoding, paths)};
    }
    hl_status status = sides[HL_BEFORE].weights && sides[HL_AFTER].weights
                           ? add_pairs(rows, summary, asked, (hl_program_pair){0}, sides, err)
                           : hl_fail_memory(err);
    for (int side = 0; side < HL_SIDES; side++)
        free((void *)sides[side].weights);
    hl_profile_free(none);
    return status;
}

static uint64_t difference_of(const json_t *row)
{
    uint64_t before = hl_json_count_at(row, "before"), after = hl_json_count_at(row, "after");
    return before > after ? before - after : after - before;
}

static int largest_difference_first(const json_t *a, const json_t *b, const void *context)
{
    (void)context;
    int order = hl_compare(difference_of(b), difference_of(a));
    return order ? order : hl_compare(hl_json_count_at(b, "after"), hl_json_count_at(a, "after"));
}

static json_t *choose_rows(json_t *rows, const hl_diff_request *asked)
{
    json_t *listed = json_array();
    hl_json_sort(rows, largest_difference_first, NULL);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        if (!asked->top || i < asked->top || json_is_true(json_object_get(row, "over")))
            json_array_append(listed, row);
    }
    return listed;
}

json_t *hl_json_diff(json_t *before, json_t *after, json_t *rows, hl_diff_summary *summary,
                     const hl_diff_request *asked)
{
    json_t *result = json_object();
    HL_SET_FIELDS(result, DIFF);
    return result;
}
