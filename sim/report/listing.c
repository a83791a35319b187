/* Joins each row of a listing to its text and its place in its module. */
#include "sim/report/listing.h"

static json_t *describe_row(const hl_listing *listing, const hl_listing_row *listed)
{
    hl_place place = hl_symbols_place(listing->sources->symbols, listed->address, listing->time);
    const hl_branch *branch = listed->has_branch ? &listed->branch : NULL;
    json_t *row = json_object();
    json_object_set_new(row, "address", hl_json_address(listed->address));
    json_object_set_new(row, "module", hl_json_text(place.module));
    json_object_set_new(row, "offset", hl_json_address(place.offset));
    json_object_set_new(row, "label", hl_json_text(listed->function));
    json_object_set_new(row, "depth", hl_json_count(listed->depth));
    json_object_set_new(row, "file", hl_json_text(listed->source.file));
    json_object_set_new(row, "line",
                        listed->source.line ? json_integer(listed->source.line) : json_null());
    json_object_set_new(row, "text",
                        hl_json_text(hl_sources_line(listing->sources, listed->source)));
    json_object_set_new(row, "kind", hl_json_text(branch ? hl_kind_name(branch->kind) : NULL));
    json_object_set_new(row, "next",
                        branch && branch->next ? hl_json_address(branch->next) : json_null());
    json_object_set_new(row, "bias",
                        branch ? hl_json_share(listed->went_this_way, listed->ran) : json_null());
    return row;
}

json_t *hl_json_listing(const hl_listing *listing)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < listing->rows.count; i++)
        json_array_append_new(rows, describe_row(listing, &listing->rows.items[i]));
    return rows;
}
