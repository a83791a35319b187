/* The fields of a listing: each row with its text, and its place in its module. */
#include "sim/report/listing.h"

#include <string.h>

#include "common/text.h"
#include "sim/report/field_table.h"
#include "sim/report/loops.h"
#include "sim/report/paths.h"

// clang-format off
#define LISTING_ROW(F) \
    F(address, ADDRESS, CSV,                    listed->address) \
    F(module,  TEXT,    NULLABLE CSV,           place.module) \
    F(offset,  ADDRESS, CSV SHOW(1, "address"), place.offset) \
    F(label,   TEXT,    CSV,                    listed->function) \
    F(frame,   TEXT,    SHOW(7, "function"),    NOT_IN_JSON) \
    F(depth,   COUNT,   CSV,                    listed->depth) \
    F(file,    TEXT,    NULLABLE CSV,           listed->source.file) \
    F(line,    COUNT,   CSV,                    IF(listed->source.line, listed->source.line)) \
    F(where,   TEXT,    SHOW(8, "line") ONLY(HL_WITH_LINES), NOT_IN_JSON) \
    F(text,    TEXT, NULLABLE CSV SHOW(9, "source") ONLY(HL_WITH_TEXT), \
      hl_sources_line(listing->sources, listed->source)) \
    F(kind,    TEXT,    CSV SHOW(3, "branch"),  IF(branch, hl_kind_name(branch->kind))) \
    F(next,    ADDRESS, CSV SHOW(4, "to"),      IF(branch && branch->next, branch->next)) \
    F(bias,    SHARE, CSV SHOW(5, NULL), \
      IF(has_bias, hl_json_share(listed->went_this_way, listed->ran))) \
    F(instruction, TEXT, NULLABLE CSV,          listed->instruction) \
    F(code,    TEXT,    SHOW(10, NULL) ONLY(HL_WITH_INSTRUCTIONS), NOT_IN_JSON) \
    F(runs,    COUNT,   CSV SHOW(2, NULL) ONLY(HL_WITH_RUNS), IF(branch, listed->ran)) \
    F(callee,  TEXT,    CSV, \
      IF(calls, hl_symbols_place(symbols, branch->next, listing->time).label)) \
    F(inner_loop, ADDRESS, CSV,                 IF(listed->inner, listed->inner->head)) \
    F(mispredictions, COUNT, CSV,               IF(listed->predictions, listed->mispredictions)) \
    F(missed,  SHARE,   CSV SHOW(6, NULL) ONLY(HL_WITH_MISSES), \
      IF(listed->predictions, hl_json_share(listed->mispredictions, listed->predictions))) \
    F(hard_to_predict, FLAG, CSV,               IF(listed->predictions, listed->is_hard_to_predict))
HL_FIELDS(hl_listing_row_fields, LISTING_ROW, .name = "ListingRow",
          .csv = "address, kind, next, bias, *, complete, instruction, runs, callee, inner_loop, "
                 "mispredictions, missed, hard_to_predict");

#define LISTED_PATH(F) \
    F(path,     OBJECT(hl_path_fields), JSON, \
      hl_json_path(profile, path, listing->sources->symbols)) \
    F(branches, COUNT, JSON, path->length) \
    F(rows,     LIST(hl_listing_row_fields), JSON, hl_json_listing(listing))
static HL_FIELDS(listed_path_fields, LISTED_PATH, .name = "ListedPath");

#define LISTED_ITERATION(F) \
    F(iteration, OBJECT(hl_iteration_fields), JSON, hl_json_iteration(loop, iteration)) \
    F(loop,      OBJECT(hl_loop_fields), JSON, \
      hl_json_loop(found, loop, listing->sources->symbols)) \
    F(rows,      LIST(hl_listing_row_fields), JSON, hl_json_listing(listing))
static HL_FIELDS(listed_iteration_fields, LISTED_ITERATION, .name = "ListedIteration");

#define UNROLLING(F) \
    F(vector_instruction, TEXT, JSON, IF(signs->vector, signs->vector->instruction)) \
    F(copied,             TEXT, JSON, IF(signs->repeated, position(signs->repeated->source))) \
    F(copies,             COUNT, JSON, IF(signs->repeated, signs->copies))
static HL_FIELDS(unrolling_fields, UNROLLING, .name = "Unrolling");

#define LISTED_LOOP(F) \
    F(loop,       OBJECT(hl_loop_fields), JSON,   hl_json_loop(found, loop, symbols)) \
    F(nest,       LIST(hl_loop_fields), JSON,     list_nest(found, loop, symbols)) \
    F(iterations, LIST(hl_iteration_fields), JSON, \
      hl_json_commonest(found->loops, loop, HL_COMMONEST)) \
    F(unrolling,  OBJECT(unrolling_fields), JSON, describe_unrolling(unrolling)) \
    F(rows,       LIST(hl_listing_row_fields), JSON, hl_json_listing(listing))
static HL_FIELDS(listed_loop_fields, LISTED_LOOP, .name = "ListedLoop");
// clang-format on

json_t *hl_json_listing(const hl_listing *listing)
{
    hl_symbols *symbols = listing->sources->symbols;
    json_t *rows = json_array();
    for (size_t i = 0; i < listing->rows.count; i++) {
        const hl_listing_row *listed = &listing->rows.items[i];
        const hl_branch *branch = listed->has_branch ? &listed->branch : NULL;
        bool has_bias = branch && listed->went_this_way;
        bool calls = branch && !hl_kind_stays_in_frame(branch->kind) && branch->next;
        hl_place place = hl_symbols_place(symbols, listed->address, listing->time);
        HL_SET_FIELDS(hl_json_new_row(rows), LISTING_ROW);
    }
    return rows;
}

json_t *hl_json_listed_path(const hl_profile *profile, const hl_path *path,
                            const hl_listing *listing)
{
    json_t *result = json_object();
    HL_SET_FIELDS(result, LISTED_PATH);
    return result;
}

json_t *hl_json_listed_iteration(const hl_loop_profile *found, const hl_loop *loop,
                                 const hl_iteration *iteration, const hl_listing *listing)
{
    json_t *result = json_object();
    HL_SET_FIELDS(result, LISTED_ITERATION);
    return result;
}

static json_t *position(hl_source_line source)
{
    return hl_json_owned_text(
        hl_text_format("%s:%u:%u", basename(source.file), source.line, source.column));
}

static json_t *describe_unrolling(const hl_unrolling *signs)
{
    json_t *result = json_object();
    HL_SET_FIELDS(result, UNROLLING);
    return result;
}

/* The loops around it, outermost first; itself; and those directly inside it, heaviest first. */
static json_t *list_nest(const hl_loop_profile *found, const hl_loop *loop, hl_symbols *symbols)
{
    json_t *rows = json_array();
    for (const hl_loop *outer = loop; outer; outer = outer->parent)
        json_array_insert_new(rows, 0, hl_json_loop(found, outer, symbols));
    for (const hl_loop *inner = found->list; inner < found->list + found->count; inner++)
        if (inner->parent == loop)
            json_array_append_new(rows, hl_json_loop(found, inner, symbols));
    return rows;
}

json_t *hl_json_listed_loop(const hl_loop_profile *found, const hl_loop *loop,
                            const hl_unrolling *unrolling, const hl_listing *listing)
{
    hl_symbols *symbols = listing->sources->symbols;
    json_t *result = json_object();
    HL_SET_FIELDS(result, LISTED_LOOP);
    return result;
}
