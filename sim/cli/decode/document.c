/* Describes the dump, its entries, and the source that their paths run through. */
#include <stdlib.h>

#include "sim/cli/decode/result.h"
#include "sim/cli/support/config.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/scoring.h"
#include "sim/cli/support/table.h"
#include "sim/report/listing.h"

enum {
    MAX_BRANCHES = 1000 /* that are listed for a path */
};

static const char *how_known(const hl_decoded *entry)
{
    static const char *const names[] = {
        [HL_WALK_PATH] = "path",           [HL_WALK_HEAD] = "head",
        [HL_WALK_AMBIGUOUS] = "ambiguous", [HL_WALK_MISFIT] = "misfit",
        [HL_WALK_OUTSIDE] = "outside",     [HL_WALK_HASHED] = "hashed",
    };
    return names[entry->path ? HL_WALK_PATH : entry->walk.result];
}

static json_t *unnamed_row(const hl_key *key)
{
    static const char *const unknown[] = {
        "id",   "head", "latch", "closed", "crosses_functions", "function", "module", "offset",
        "file", "line", "label", "where"};
    char outcomes[64];
    json_t *row = json_object();
    for (size_t i = 0; i < HL_LENGTH(unknown); i++)
        json_object_set_new(row, unknown[i], json_null());
    json_object_set_new(row, "outcomes",
                        hl_json_text(hl_key_outcomes(key, outcomes) ? outcomes : NULL));
    return row;
}

static json_t *entry_row(const hl_decoding *decoding, const hl_decoded *entry)
{
    const hl_credit *credit = entry->credit;
    json_t *row = unnamed_row(&credit->key);
    if (entry->path) {
        json_object_update_new(row, hl_json_path(entry->profile, entry->path, entry->symbols));
        json_object_del(row, "count");
        json_object_del(row, "instructions");
    } else if (entry->symbols) {
        json_object_set_new(row, "head", hl_json_address(entry->head));
        hl_json_add_place(row, entry->symbols, entry->head, entry->time);
    }
    json_object_set_new(row, "known", json_string(how_known(entry)));
    json_object_set_new(row, "estimate", hl_json_count(credit->estimate));
    json_object_set_new(row, "share", hl_json_share(credit->estimate, decoding->total));
    json_object_set_new(row, "true_weight",
                        credit->path ? hl_json_count(credit->path->weight) : json_null());
    json_object_set_new(row, "stored_head", hl_json_address(credit->key.head));
    json_object_set_new(row, "signature", hl_json_address(credit->key.signature));
    json_object_set_new(row, "folded", json_boolean(credit->key.folded));
    return row;
}

/* A table holds too few paths to give a bias, and firmware lies where it was linked. */
static json_t *keep_known(json_t *rows)
{
    static const char *const unknown[] = {"bias", "module", "offset"};
    for (size_t i = 0; i < json_array_size(rows); i++)
        for (size_t key = 0; key < HL_LENGTH(unknown); key++)
            json_object_del(json_array_get(rows, i), unknown[key]);
    return rows;
}

static hl_status list(json_t *row, const hl_decoded *entry, cli_decode_sources *both, hl_error *err)
{
    hl_sources *sources = &both->of[entry->symbols != both->of[0].symbols];
    hl_listing listing = {.sources = sources, .time = entry->time};
    size_t steps = entry->path->length < MAX_BRANCHES ? entry->path->length : MAX_BRANCHES;
    hl_status status = hl_listing_add_path(&listing, entry->profile, entry->path, steps, err);
    json_object_set_new(row, "rows", keep_known(hl_json_listing(&listing)));
    free(listing.rows.items);
    return status;
}

static void describe_dump(json_t *document, const hl_table_dump *dump)
{
    bool has_range = dump->ranged && dump->first <= dump->last;
    json_object_update_new(
        document,
        json_pack("{so so so so so so so sb sb so so}", "dump", hl_json_count(dump->number),
                  "dumps", hl_json_count(dump->total), "config", hl_json_config(&dump->config),
                  "scale", hl_json_count(dump->scale), "branches", hl_json_count(dump->branches),
                  "formed", hl_json_count(dump->paths), "dropped", hl_json_count(dump->drops),
                  "wrapped", dump->wrapped, "ranged", dump->ranged, "range_first",
                  has_range ? hl_json_address(dump->first) : json_null(), "range_last",
                  has_range ? hl_json_address(dump->last) : json_null()));
}

hl_status cli_decoding_describe(json_t *document, const hl_decoding *decoding, size_t top,
                                size_t listed, cli_decode_sources *sources, hl_error *err)
{
    describe_dump(document, decoding->dump);
    json_object_set_new(document, "used", hl_json_count(decoding->score.credit_count));
    json_object_set_new(document, "scores",
                        decoding->profile ? hl_json_scores(&decoding->score.values) : json_null());
    json_t *rows = json_array();
    json_object_set_new(document, "paths", rows);
    for (size_t i = 0; i < top && i < decoding->score.credit_count; i++) {
        const hl_decoded *entry = &decoding->entries[i];
        json_t *row = entry_row(decoding, entry);
        json_array_append_new(rows, row);
        if (listed && entry->path) {
            HL_TRY(list(row, entry, sources, err));
            listed--;
        }
    }
    return HL_OK;
}
