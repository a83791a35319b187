/* The endpoints "dump", which is what `decode` says of a table, and "entry": one path's source. */
#include <math.h>

#include "common/text.h"
#include "sim/report/decoding.h"
#include "sim/report/excerpts.h"
#include "sim/report/field_table.h"
#include "sim/report/listing.h"
#include "sim/viewer/report_part.h"
#include "sim/viewer/sources.h"

enum {
    MOST_ROWS = 5000 /* of entries, and of loops */
};

// clang-format off
#define SHOWN_ENTRY(F) \
    F(entry, GROUP(hl_decoded_fields), JSON, BY_CALLER) \
    F(rank,  COUNT, JSON,     i) \
    F(label, TEXT,  NULLABLE, json_incref(json_object_get(row, "label"))) \
    F(where, TEXT,  JSON,     entry->symbols ? json_incref(json_object_get(row, "where")) \
                                             : hl_json_stored_head(entry)) \
    F(note,  TEXT,  JSON,     hl_decoded_note(decoding, entry))
static HL_FIELDS(entry_fields, SHOWN_ENTRY, .name = "ShownEntry");

#define DUMP(F) \
    F(decoding,  GROUP(hl_decoding_fields), JSON, BY_CALLER) \
    F(paths,     LIST(entry_fields), JSON, json_incref(rows)) \
    F(weight,    ONE_OF("count, instructions"), JSON, \
      opened->dump.config.weight == HL_WEIGHT_COUNT ? "count" : "instructions") \
    F(entries,   COUNT, JSON, opened->dump.config.entries) \
    F(sets,      COUNT, JSON, coverage.sets) \
    F(full_sets, COUNT, JSON, coverage.full_sets) \
    F(accounted, SHARE, JSON, IF(!isnan(coverage.accounted), coverage.accounted)) \
    F(decoded,   SHARE, JSON, hl_json_share(coverage.weights[HL_WALK_PATH], decoding->total)) \
    F(warnings,  ANY("string[]"), JSON, list_warnings(opened)) \
    F(sources,   ANY(HL_EXCERPTS_TYPE), JSON, BY_CALLER)
static HL_FIELDS(dump_fields, DUMP, .name = "DumpAnswer");

/* `withheld` says of each source file whose text is not given why not. */
#define ENTRY(F) \
    F(rows,     LIST(hl_listing_row_fields), JSON, rows) \
    F(withheld, ANY("Record<string, string>"), JSON, list_withheld(&sources.of_code))
static HL_FIELDS(listing_fields, ENTRY, .name = "EntryAnswer");
// clang-format on

static json_t *list_warnings(const hl_decoded_dump *opened)
{
    json_t *list = json_array();
    for (size_t i = 0; i < opened->warnings.count; i++)
        json_array_append_new(list, hl_json_text(opened->warnings.items[i]));
    const char *warning;
    for (size_t i = 0; (warning = hl_symbols_warning(opened->decoding.code_symbols, i)); i++)
        json_array_append_new(
            list, hl_json_owned_text(hl_text_format("no names or lines for %s", warning)));
    return list;
}

static hl_status answer_dump(const hl_api_request *request, json_t **out, hl_error *err)
{
    const hl_decoded_dump *opened = request->input->dump;
    const hl_decoding *decoding = &opened->decoding;
    hl_dump_coverage coverage = hl_decoded_dump_coverage(opened);
    HL_TRY(hl_json_add_decoding(*out = json_object(), decoding, MOST_ROWS, 0, NULL, err));
    json_t *rows = json_object_get(*out, "paths");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const hl_decoded *entry = &decoding->entries[i];
        json_t *row = json_array_get(rows, i);
        HL_SET_FIELDS(row, SHOWN_ENTRY);
    }
    HL_SET_FIELDS(*out, DUMP);
    return hl_viewer_add_sources(*out, json_object_get(*out, "loops"), request, err);
}

static json_t *list_withheld(const hl_sources *sources)
{
    json_t *problems = json_object();
    for (size_t i = 0; i < sources->files.count; i++) {
        const hl_source_file *file = &sources->files.items[i];
        if (file->problem)
            json_object_set_new(problems, file->path, hl_json_text(file->problem));
    }
    return problems;
}

static hl_status answer_entry(const hl_api_request *request, json_t **out, hl_error *err)
{
    const hl_decoding *decoding = &request->input->dump->decoding;
    uint64_t rank = 0;
    HL_TRY(hl_api_request_number(request, "rank", &rank, err));
    if (rank >= decoding->score.credit_count || !decoding->entries[rank].path)
        return hl_misuse(err, "no entry of that rank has a known path");
    hl_decoding_sources sources = {
        .of_code = {.symbols = decoding->code_symbols, .folder = request->viewer->source_folder}};
    json_t *rows;
    hl_status status = hl_json_decoded_listing(&rows, &decoding->entries[rank], &sources, err);
    if (status == HL_OK)
        HL_SET_FIELDS(*out = json_object(), ENTRY);
    hl_sources_free(&sources.of_code);
    return status;
}

static hl_status embed_entries(hl_report_part *part, hl_viewer_input *input, hl_error *err)
{
    const hl_decoding *decoding = &input->dump->decoding;
    for (size_t rank = 0; rank < decoding->score.credit_count && rank < MOST_ROWS; rank++) {
        if (!decoding->entries[rank].path)
            continue;
        hl_status status = hl_embed(part, json_pack("{sI}", "rank", (json_int_t)rank), err);
        if (status == HL_END)
            hl_report_part_note(part, "Only the %zu hottest entries have their source.", rank);
        HL_TRY(status);
    }
    return HL_OK;
}

const hl_endpoint hl_dump_endpoint = {
    .name = "dump", .kinds = HL_INPUT_DUMP, .answer = answer_dump, .essential = true};
const hl_endpoint hl_entry_endpoint = {.name = "entry",
                                       .kinds = HL_INPUT_DUMP,
                                       .answer = answer_entry,
                                       .embed = embed_entries,
                                       .weight = 2};
