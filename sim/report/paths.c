/* The fields of places, paths and a profile. */
#include "sim/report/paths.h"

#include <inttypes.h>
#include <string.h>

#include "common/text.h"
#include "sim/paths/spinning.h"
#include "sim/report/field_table.h"
#include "sim/report/processes.h"
#include "traces/symbols/own_code.h"

// clang-format off
#define PLACE(F) \
    F(function, TEXT,    NULLABLE CSV,        place.function) \
    F(module,   TEXT,    NULLABLE CSV,        place.module) \
    F(offset,   ADDRESS, CSV,                 place.offset) \
    F(file,     TEXT,    NULLABLE CSV,        source.file) \
    F(line,     COUNT,   CSV,                 IF(source.line, source.line)) \
    F(label,    TEXT,    SHOW(1, "function"), place.label) \
    F(where,    TEXT,    SHOW(2, "head"),     where(&place, source))
HL_FIELDS(hl_place_fields, PLACE, .name = "Place");

#define INLINED_CALL(F) \
    F(function, TEXT,  JSON,     frame->function) \
    F(file,     TEXT,  NULLABLE, frame->at.file) \
    F(line,     COUNT, JSON,     IF(frame->at.line, frame->at.line)) \
    F(where,    TEXT,  JSON,     where(&place, frame->at))
static HL_FIELDS(inlined_call_fields, INLINED_CALL, .name = "InlinedCall");

#define LOOP_INLINING(F) \
    F(source_function, TEXT, CSV, named ? frames.items[named].function : place.label) \
    F(inlined,         LIST(inlined_call_fields), JSON, calls)
HL_FIELDS(hl_loop_inlining_fields, LOOP_INLINING, .name = "LoopInlining");

#define BRIEF_PLACE(F) \
    F(label,  TEXT, JSON,     place.label) \
    F(where,  TEXT, JSON,     where(&place, hl_symbols_source(symbols, address, time))) \
    F(module, TEXT, NULLABLE, place.module)
HL_FIELDS(hl_brief_place_fields, BRIEF_PLACE, .name = "BriefPlace");

#define PATH_ROUTE(F) \
    F(id,       ID,      CSV SHOW(1, "path"), path->id) \
    F(head,     ADDRESS, CSV,                 path->head) \
    F(latch,    ADDRESS, CSV,                 path->latch) \
    F(outcomes, TEXT,    CSV,                 hl_json_owned_text(hl_path_outcomes(profile, path)))
#define PATH_COUNTS(F) \
    F(count,        COUNT, CSV, path->count) \
    F(instructions, COUNT, CSV, path->instructions)
#define PATH_TRAITS(F) \
    F(closed,            FLAG, JSON,                path->closed) \
    F(ends_at,           TEXT, JSON,                hl_path_end_name(path->end)) \
    F(crosses_functions, FLAG, JSON, hl_path_crosses_functions(profile, path, symbols)) \
    F(waiting,           FLAG, JSON,                hl_path_spins(profile, path, symbols)) \
    F(shape,             TEXT, SHOW(2, "outcomes"), NOT_IN_JSON) \
    F(place,             GROUP(hl_place_fields), CSV SHOW(3, NULL), \
      hl_json_add_place(row, symbols, path->head, path->seen_at))

#define PATH(F) PATH_ROUTE(F) PATH_COUNTS(F) PATH_TRAITS(F)
HL_FIELDS(hl_path_fields, PATH, .name = "Path");

#define UNCOUNTED_PATH(F) PATH_ROUTE(F) PATH_TRAITS(F)
HL_FIELDS(hl_uncounted_path_fields, UNCOUNTED_PATH, .name = "UncountedPath");

#define HOT_PATH(F) \
    HL_PROGRAM_FIELD(F, 1) \
    F(path,  GROUP(hl_path_fields), CSV SHOW(1, NULL), \
      hl_json_add_path(row, profile, path, symbols)) \
    F(share, SHARE, CSV,               share_of(path, ranking, order))
HL_FIELDS(hl_hot_path_fields, HOT_PATH, .name = "HotPath",
          .screen = "id, share, count, instructions, *",
          .csv = "id, head, latch, outcomes, count, instructions, share, closed, *, "
                 "crosses_functions, complete, waiting, program");

#define PROFILE(F) \
    F(instructions,         COUNT, JSON, instructions) \
    F(path_instructions,    COUNT, JSON, ranking->instructions) \
    F(coverage,             SHARE, JSON, hl_json_share(ranking->instructions, instructions)) \
    F(path_executions,      COUNT, JSON, ranking->count) \
    F(waiting_instructions, COUNT, JSON, ranking->waiting) \
    F(distinct_paths,       COUNT, JSON, distinct) \
    F(paths,                LIST(hl_hot_path_fields), JSON, rows)
static HL_FIELDS(profile_fields, PROFILE, .name = "Profile");
// clang-format on

static json_t *where(const hl_place *place, hl_source_line source)
{
    if (source.file && source.line)
        return hl_json_owned_text(hl_text_format("%s:%u", basename(source.file), source.line));
    if (place->module && *place->module == '/')
        return hl_json_owned_text(
            hl_text_format("%s+0x%" PRIx64, basename(place->module), place->offset));
    return hl_json_address(place->offset);
}

void hl_json_add_place(json_t *row, hl_symbols *symbols, uint64_t address, uint64_t time)
{
    hl_place place = hl_symbols_place(symbols, address, time);
    hl_source_line source = hl_symbols_source(symbols, address, time);
    HL_SET_FIELDS(row, PLACE);
}

/* Returns which frame names the loop: the innermost that is the user's, or else the outermost. */
static size_t find_loop_frames(hl_symbols *symbols, const hl_loop *loop, hl_frames *frames)
{
    const char *module = hl_symbols_place(symbols, loop->test, loop->seen_at).module;
    hl_symbols_frames(symbols, loop->test, loop->seen_at, frames);
    size_t named = frames->count - 1;
    for (const hl_frame *frame = &frames->items[named]; named; named--, frame--)
        if (frame->at.line && hl_is_own_code(module, frame->at.file, frame->function))
            break;
    return named;
}

void hl_json_add_loop_place(json_t *row, hl_symbols *symbols, const hl_loop *loop)
{
    hl_frames frames;
    hl_place place = hl_symbols_place(symbols, loop->head, loop->seen_at);
    size_t named = find_loop_frames(symbols, loop, &frames);
    hl_source_line source = frames.items[named].at;
    HL_SET_FIELDS(row, PLACE);
}

void hl_json_add_loop_inlining(json_t *row, hl_symbols *symbols, const hl_loop *loop)
{
    hl_frames frames;
    hl_place place = hl_symbols_place(symbols, loop->head, loop->seen_at);
    size_t named = find_loop_frames(symbols, loop, &frames);
    json_t *calls = json_array();
    for (const hl_frame *frame = frames.items + named + 1; frame < frames.items + frames.count;
         frame++)
        HL_SET_FIELDS(hl_json_new_row(calls), INLINED_CALL);
    HL_SET_FIELDS(row, LOOP_INLINING);
}

void hl_json_add_brief_place(json_t *row, hl_symbols *symbols, uint64_t address, uint64_t time)
{
    hl_place place = hl_symbols_place(symbols, address, time);
    HL_SET_FIELDS(row, BRIEF_PLACE);
}

void hl_json_add_brief_loop_place(json_t *row, hl_symbols *symbols, const hl_loop *loop)
{
    json_t *full = json_object();
    hl_json_add_loop_place(full, symbols, loop);
    for (const hl_field *field = hl_brief_place_fields.items; field->key; field++)
        json_object_set(row, field->key, json_object_get(full, field->key));
    json_decref(full);
}

void hl_json_add_path(json_t *row, const hl_profile *profile, const hl_path *path,
                      hl_symbols *symbols)
{
    HL_SET_FIELDS(row, PATH);
}

void hl_json_add_uncounted_path(json_t *row, const hl_profile *profile, const hl_path *path,
                                hl_symbols *symbols)
{
    HL_SET_FIELDS(row, UNCOUNTED_PATH);
}

json_t *hl_json_path(const hl_profile *profile, const hl_path *path, hl_symbols *symbols)
{
    json_t *row = json_object();
    hl_json_add_path(row, profile, path, symbols);
    return row;
}

static json_t *share_of(const hl_path *path, const hl_ranking *ranking, hl_path_order order)
{
    return order == HL_BY_COUNT ? hl_json_share(path->count, ranking->count)
                                : hl_json_share(path->instructions, ranking->instructions);
}

json_t *hl_json_profile(const hl_profile *profile, const hl_ranking *ranking, hl_path_order order,
                        uint64_t top, uint64_t instructions, hl_symbols *symbols)
{
    json_t *result = json_object(), *rows = json_array();
    for (size_t i = 0; i < hl_json_bound(ranking->paths.count, top); i++) {
        const hl_path *path = ranking->paths.items[i];
        json_t *row = hl_json_new_row(rows);
        HL_SET_FIELDS(row, HOT_PATH);
    }
    size_t distinct;
    hl_profile_paths(profile, &distinct);
    HL_SET_FIELDS(result, PROFILE);
    return result;
}

json_t *hl_json_join_profiles(const json_t *profiles, hl_path_order order, uint64_t top)
{
    json_t *sum = hl_json_sum(profiles), *rows = json_object_get(sum, "paths");
    bool by_count = order == HL_BY_COUNT;
    const char *weight = by_count ? "count" : "instructions";
    hl_json_rank(rows, weight, by_count ? "instructions" : "count", top);
    hl_json_set_shares(rows, "share", weight,
                       hl_json_count_at(sum, by_count ? "path_executions" : "path_instructions"));
    hl_json_set_shares(sum, "coverage", "path_instructions", hl_json_count_at(sum, "instructions"));
    return sum;
}
