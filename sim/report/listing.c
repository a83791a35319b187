/* The fields of a listing: each row with its text, and its place in its module. */
#include "sim/report/listing.h"

#include "sim/report/field_table.h"
#include "sim/report/paths.h"

// clang-format off
#define LISTING_ROW(F) \
    F(address, ADDRESS, CSV,                    listed->address) \
    F(module,  TEXT,    NULLABLE CSV,           place.module) \
    F(offset,  ADDRESS, CSV SHOW(1, "address"), place.offset) \
    F(label,   TEXT,    CSV,                    listed->function) \
    F(frame,   TEXT,    SHOW(5, "function"),    NOT_IN_JSON) \
    F(depth,   COUNT,   CSV,                    listed->depth) \
    F(file,    TEXT,    NULLABLE CSV,           listed->source.file) \
    F(line,    COUNT,   CSV,                    IF(listed->source.line, listed->source.line)) \
    F(where,   TEXT,    SHOW(6, "line") ONLY(HL_WITH_LINES), NOT_IN_JSON) \
    F(text,    TEXT, NULLABLE CSV SHOW(7, "source") ONLY(HL_WITH_TEXT), \
      hl_sources_line(listing->sources, listed->source)) \
    F(kind,    TEXT,    CSV SHOW(2, "branch"),  IF(branch, hl_kind_name(branch->kind))) \
    F(next,    ADDRESS, CSV SHOW(3, "to"),      IF(branch && branch->next, branch->next)) \
    F(bias,    SHARE, CSV SHOW(4, NULL), \
      IF(branch, hl_json_share(listed->went_this_way, listed->ran)))
HL_FIELDS(hl_listing_row_fields, LISTING_ROW, .name = "ListingRow",
          .csv = "address, kind, next, bias, *, complete");

#define LISTED_PATH(F) \
    F(path,     OBJECT(hl_path_fields), JSON, \
      hl_json_path(profile, path, listing->sources->symbols)) \
    F(branches, COUNT, JSON, path->length) \
    F(rows,     LIST(hl_listing_row_fields), JSON, hl_json_listing(listing))
static HL_FIELDS(listed_path_fields, LISTED_PATH, .name = "ListedPath");
// clang-format on

json_t *hl_json_listing(const hl_listing *listing)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < listing->rows.count; i++) {
        const hl_listing_row *listed = &listing->rows.items[i];
        const hl_branch *branch = listed->has_branch ? &listed->branch : NULL;
        hl_place place =
            hl_symbols_place(listing->sources->symbols, listed->address, listing->time);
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
