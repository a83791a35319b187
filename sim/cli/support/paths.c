/* Joins a path's counts to its names. */
#include "sim/cli/support/paths.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "sim/analysis/hot_paths.h"
#include "sim/cli/support/table.h"

static hl_status add_to_profile(void *profile, const hl_batch *batch, hl_error *err)
{
    return hl_profile_add(profile, batch, err);
}

hl_status cli_profile_trace(cli_trace *trace, hl_profile **profile, hl_error *err)
{
    HL_TRY(hl_profile_create(profile, err));
    return cli_trace_read(trace, add_to_profile, *profile, err);
}

json_t *cli_json_path_id(uint64_t id)
{
    return json_sprintf("%016" PRIx64, id);
}

static json_t *owned_text(char *text)
{
    json_t *value = cli_json_text(text);
    free(text);
    return value;
}

static json_t *where(const hl_place *place, hl_source source)
{
    if (source.file && source.line)
        return owned_text(hl_text_format("%s:%u", basename(source.file), source.line));
    if (place->module && *place->module == '/')
        return owned_text(hl_text_format("%s+0x%" PRIx64, basename(place->module), place->offset));
    return cli_json_address(place->offset);
}

void cli_describe_address(json_t *row, hl_symbols *symbols, uint64_t address, uint64_t time)
{
    hl_place place = hl_symbols_place(symbols, address, time);
    hl_source source = hl_symbols_source(symbols, address, time);
    json_object_set_new(row, "function", cli_json_text(place.function));
    json_object_set_new(row, "module", cli_json_text(place.module));
    json_object_set_new(row, "offset", cli_json_address(place.offset));
    json_object_set_new(row, "file", cli_json_text(source.file));
    json_object_set_new(row, "line", source.line ? json_integer(source.line) : json_null());
    json_object_set_new(row, "label", cli_json_text(place.label));
    json_object_set_new(row, "where", where(&place, source));
}

json_t *cli_path_row(const hl_profile *profile, const hl_path *path, hl_symbols *symbols)
{
    json_t *row = json_object();
    json_object_set_new(row, "id", cli_json_path_id(path->id));
    json_object_set_new(row, "head", cli_json_address(path->head));
    json_object_set_new(row, "latch", cli_json_address(path->latch));
    json_object_set_new(row, "outcomes", owned_text(hl_path_outcomes(profile, path)));
    json_object_set_new(row, "count", cli_json_count(path->count));
    json_object_set_new(row, "instructions", cli_json_count(path->instructions));
    json_object_set_new(row, "closed", json_boolean(path->closed));
    json_object_set_new(row, "crosses_functions",
                        json_boolean(hl_path_crosses_functions(profile, path, symbols)));
    cli_describe_address(row, symbols, path->head, path->seen_at);
    return row;
}

void cli_add_shape(json_t *row)
{
    enum {
        SHOWN = 16
    };
    const json_t *outcomes = json_object_get(row, "outcomes");
    bool cut = json_string_length(outcomes) > SHOWN;
    const char *text = json_string_length(outcomes) ? json_string_value(outcomes) : "-";
    json_object_set_new(
        row, "shape",
        json_sprintf("%.*s%s%s%s", cut ? SHOWN - 3 : SHOWN, text, cut ? "..." : "",
                     json_is_true(json_object_get(row, "closed")) ? "" : " >",
                     json_is_true(json_object_get(row, "crosses_functions")) ? " *" : ""));
}
