/* Joins a path's counts to its names. */
#include "sim/report/paths.h"

#include <inttypes.h>
#include <string.h>

#include "common/text.h"
#include "sim/paths/hot_paths.h"
#include "sim/paths/spinning.h"

json_t *hl_json_path_id(uint64_t id)
{
    return json_sprintf("%016" PRIx64, id);
}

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
    json_object_set_new(row, "function", hl_json_text(place.function));
    json_object_set_new(row, "module", hl_json_text(place.module));
    json_object_set_new(row, "offset", hl_json_address(place.offset));
    json_object_set_new(row, "file", hl_json_text(source.file));
    json_object_set_new(row, "line", source.line ? json_integer(source.line) : json_null());
    json_object_set_new(row, "label", hl_json_text(place.label));
    json_object_set_new(row, "where", where(&place, source));
}

void hl_json_add_brief_place(json_t *row, hl_symbols *symbols, uint64_t address, uint64_t time)
{
    hl_place place = hl_symbols_place(symbols, address, time);
    json_object_set_new(row, "label", hl_json_text(place.label));
    json_object_set_new(row, "where", where(&place, hl_symbols_source(symbols, address, time)));
    json_object_set_new(row, "module", hl_json_text(place.module));
}

json_t *hl_json_path(const hl_profile *profile, const hl_path *path, hl_symbols *symbols)
{
    json_t *row = json_object();
    json_object_set_new(row, "id", hl_json_path_id(path->id));
    json_object_set_new(row, "head", hl_json_address(path->head));
    json_object_set_new(row, "latch", hl_json_address(path->latch));
    json_object_set_new(row, "outcomes", hl_json_owned_text(hl_path_outcomes(profile, path)));
    json_object_set_new(row, "count", hl_json_count(path->count));
    json_object_set_new(row, "instructions", hl_json_count(path->instructions));
    json_object_set_new(row, "closed", json_boolean(path->closed));
    json_object_set_new(row, "crosses_functions",
                        json_boolean(hl_path_crosses_functions(profile, path, symbols)));
    json_object_set_new(row, "waiting", json_boolean(hl_path_spins(profile, path, symbols)));
    hl_json_add_place(row, symbols, path->head, path->seen_at);
    return row;
}
