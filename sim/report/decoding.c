/* The fields of a dump, and of its entries. */
#include "sim/report/decoding.h"

#include <inttypes.h>
#include <stdlib.h>

#include "sim/paths/spinning.h"
#include "sim/report/detector.h"
#include "sim/report/field_table.h"
#include "sim/report/listing.h"
#include "sim/report/naming.h"
#include "sim/report/paths.h"

enum {
    MAX_BRANCHES = 1000 /* that are listed for a path */
};

static const char *const known_names[] = {
    [HL_WALK_PATH] = "path",     [HL_WALK_HEAD] = "head",       [HL_WALK_AMBIGUOUS] = "ambiguous",
    [HL_WALK_MISFIT] = "misfit", [HL_WALK_OUTSIDE] = "outside", [HL_WALK_HASHED] = "hashed",
};

// clang-format off
/* `path` is NULL if the entry's path is not known, and `symbols` if not even its head is. */
#define DECODED(F) \
    F(id,                ID,      CSV SHOW(1, "path"), IF(path, path->id)) \
    F(head,              ADDRESS, CSV,                 IF(symbols, entry->head)) \
    F(latch,             ADDRESS, CSV,                 IF(path, path->latch)) \
    F(closed,            FLAG,    CSV,                 IF(path, path->closed)) \
    F(ends_at,           TEXT,    NULLABLE,            path ? hl_path_end_name(path->end) : NULL) \
    F(crosses_functions, FLAG, JSON, \
      IF(path, hl_path_crosses_functions(entry->profile, path, symbols))) \
    F(place,             GROUP(hl_place_fields), CSV SHOW(6, NULL), add_place(row, entry)) \
    F(outcomes,          TEXT,    NULLABLE CSV,        outcomes_of(entry)) \
    F(shape,             TEXT,    SHOW(5, "outcomes"), NOT_IN_JSON) \
    F(waiting,           FLAG, JSON, ONLY_IF(path, hl_path_spins(entry->profile, path, symbols))) \
    F(known,             TEXT, CSV, known_names[path ? HL_WALK_PATH : entry->walk.result]) \
    F(estimate,          COUNT,   CSV SHOW(3, NULL),   credit->estimate) \
    F(share,             SHARE, CSV SHOW(2, NULL), \
      hl_json_share(credit->estimate, decoding->total)) \
    F(true_weight,       COUNT, CSV SHOW(4, "true") ONLY(HL_WITH_TRUTH), \
      IF(credit->path, credit->path->weight)) \
    F(stored_head,       ADDRESS, CSV,                 credit->key.head) \
    F(signature,         ADDRESS, CSV,                 credit->key.signature) \
    F(folded,            FLAG,    CSV,                 credit->key.folded) \
    F(note,              TEXT,    SHOW(7, NULL) ONLY(HL_WITH_NOTES), NOT_IN_JSON) \
    F(rows,              LIST(hl_listing_row_fields), JSON, ONLY_IF(listing, listing))
HL_FIELDS(hl_decoded_fields, DECODED, .name = "DecodedEntry",
          .csv = "id, estimate, share, true_weight, known, folded, head, latch, outcomes, *, "
                 "-offset, complete");

#define DRAINED(F) \
    F(records, COUNT, JSON, dump->records) \
    F(lost,    COUNT, JSON, dump->lost) \
    F(missing, COUNT, JSON, dump->taken - dump->records) \
    F(waiting, FLAG,  JSON, dump->waiting)
static HL_FIELDS(drained_fields, DRAINED, .name = "Drained");

#define DECODING(F) \
    F(dump,        COUNT,   JSON, dump->number) \
    F(dumps,       COUNT,   JSON, dump->total) \
    F(config,      ANY(HL_CONFIG_TYPE), JSON, hl_json_config(&dump->config)) \
    F(scale,       COUNT,   JSON, dump->scale) \
    F(branches,    COUNT,   JSON, dump->branches) \
    F(formed,      COUNT,   JSON, dump->paths) \
    F(dropped,     COUNT,   JSON, dump->drops) \
    F(wrapped,     FLAG,    JSON, dump->wrapped) \
    F(ranged,      FLAG,    JSON, dump->ranged) \
    F(range_first, ADDRESS, JSON, IF(has_range, dump->first)) \
    F(range_last,  ADDRESS, JSON, IF(has_range, dump->last)) \
    F(drained,     OBJECT(drained_fields), JSON, ONLY_IF(dump->tally, describe_drained(dump))) \
    F(used,        COUNT,   JSON, decoding->score.credit_count) \
    F(scores,      OBJECT(hl_score_fields), JSON, \
      IF(decoding->profile, hl_json_scores(&decoding->score.values))) \
    F(paths,       LIST(hl_decoded_fields), JSON, rows) \
    F(loops,       LIST(hl_named_loop_fields), JSON, \
      hl_json_named_loops(&decoding->naming, top, decoding->loop_symbols))
HL_FIELDS(hl_decoding_fields, DECODING, .name = "Decoding");

#define ALIGNMENT(F) \
    F(before, COUNT, JSON, alignment->before) \
    F(scored, COUNT, JSON, alignment->inside) \
    F(after,  COUNT, JSON, alignment->after) \
    F(fits,   FLAG,  JSON, !*alignment->misfit.message)
static HL_FIELDS(alignment_fields, ALIGNMENT, .name = NULL);
// clang-format on

static void add_place(json_t *row, const hl_decoded *entry)
{
    if (entry->symbols)
        hl_json_add_place(row, entry->symbols, entry->head, entry->time);
    else
        for (const hl_field *field = hl_place_fields.items; field->key; field++)
            json_object_set_new(row, field->key, json_null());
}

static json_t *outcomes_of(const hl_decoded *entry)
{
    char outcomes[64];
    if (entry->path)
        return hl_json_owned_text(hl_path_outcomes(entry->profile, entry->path));
    return hl_json_text(hl_key_outcomes(&entry->credit->key, outcomes) ? outcomes : NULL);
}

/* Three fields are left out: a table has too few paths for a bias, and firmware is not relocated.
 */
hl_status hl_json_decoded_listing(json_t **rows, const hl_decoded *entry, hl_decoding_sources *both,
                                  hl_error *err)
{
    static const char *const left_out[] = {"bias", "module", "offset"};
    hl_sources *sources =
        entry->symbols == both->of_code.symbols ? &both->of_code : &both->of_trace;
    hl_listing listing = {.sources = sources, .time = entry->time};
    size_t steps = hl_json_bound(entry->path->length, MAX_BRANCHES);
    hl_status status = hl_listing_add_path(&listing, entry->profile, entry->path, steps, err);
    *rows = status == HL_OK ? hl_json_listing(&listing) : NULL;
    for (size_t i = 0; i < json_array_size(*rows); i++)
        for (size_t key = 0; key < HL_LENGTH(left_out); key++)
            json_object_del(json_array_get(*rows, i), left_out[key]);
    free(listing.rows.items);
    return status;
}

const char *hl_decoded_note(const hl_decoding *decoding, const hl_decoded *entry)
{
    if (entry->walk.result == HL_WALK_HASHED)
        return entry->path ? "" : "a hash";
    if (entry->path || entry->symbols || !decoding->code->segments.count)
        return entry->credit->key.folded ? "folded" : "";
    return entry->walk.result == HL_WALK_AMBIGUOUS ? "several heads fit"
           : entry->walk.result == HL_WALK_MISFIT  ? "does not fit the code"
                                                   : "outside the code";
}

json_t *hl_json_stored_head(const hl_decoded *entry)
{
    return json_sprintf("%s%" PRIx64, entry->walk.result == HL_WALK_HASHED ? "#" : "...",
                        entry->credit->key.head);
}

json_t *hl_json_alignment(const hl_alignment *alignment)
{
    json_t *row = json_object();
    HL_SET_FIELDS(row, ALIGNMENT);
    return row;
}

static json_t *describe_drained(const hl_table_dump *dump)
{
    json_t *row = json_object();
    HL_SET_FIELDS(row, DRAINED);
    return row;
}

hl_status hl_json_add_decoding(json_t *result, const hl_decoding *decoding, size_t top,
                               size_t listed, hl_decoding_sources *sources, hl_error *err)
{
    const hl_table_dump *dump = decoding->dump;
    bool has_range = dump->ranged && dump->first <= dump->last;
    json_t *rows = json_array();
    HL_SET_FIELDS(result, DECODING);
    for (size_t i = 0; i < hl_json_bound(decoding->score.credit_count, top); i++) {
        const hl_decoded *entry = &decoding->entries[i];
        const hl_credit *credit = entry->credit;
        const hl_path *path = entry->path;
        hl_symbols *symbols = entry->symbols;
        json_t *row = hl_json_new_row(rows), *listing = NULL;
        if (listed && path) {
            HL_TRY(hl_json_decoded_listing(&listing, entry, sources, err));
            listed--;
        }
        HL_SET_FIELDS(row, DECODED);
    }
    return HL_OK;
}
