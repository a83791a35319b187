/* Opens each module's file when an address in it is first asked about. */
#include "traces/symbols/symbols.h"

#include <stdlib.h>
#include <string.h>

#include "traces/symbols/image.h"

struct hl_symbols {
    const hl_module_map *map;
    hl_image **images; /* by module; NULL until asked for */
    hl_image blank;
    HL_ARRAY(char *) warnings;
};

hl_status hl_symbols_create(hl_symbols **out, const hl_module_map *map, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    hl_image **images = calloc(map->modules.count + 1, sizeof(hl_image *));
    if (!*out || !images) {
        free(images);
        free(*out);
        *out = NULL;
        return hl_fail_memory(err);
    }
    **out = (hl_symbols){.map = map, .images = images};
    return HL_OK;
}

static void warn_once(hl_symbols *symbols, const char *message)
{
    for (size_t i = 0; i < symbols->warnings.count; i++)
        if (strcmp(symbols->warnings.items[i], message) == 0)
            return;
    char *copy = strdup(message);
    if (!copy || !hl_array_push(&symbols->warnings, copy))
        free(copy);
}

static hl_image *image_of(hl_symbols *symbols, const hl_mapped_module *mapped)
{
    if (!mapped || !*mapped->module.path)
        return &symbols->blank;
    hl_image **image = &symbols->images[mapped - symbols->map->modules.items];
    hl_error err;
    if (!*image) {
        *image = malloc(sizeof **image);
        if (!*image)
            return &symbols->blank;
        if (hl_image_open(*image, &mapped->module, &err) != HL_OK)
            warn_once(symbols, err.message);
    }
    return *image;
}

hl_place hl_symbols_place(hl_symbols *symbols, uint64_t address, uint64_t time)
{
    const hl_mapped_module *mapped = hl_module_map_find(symbols->map, address, time);
    if (!mapped)
        return (hl_place){.label = HL_UNKNOWN_CODE, .offset = address};
    const hl_module *module = &mapped->module;
    if (!*module->path)
        return (hl_place){
            .module = HL_GENERATED_CODE, .label = HL_GENERATED_CODE, .offset = address};

    hl_image *image = image_of(symbols, mapped);
    hl_place place = {.module = module->path, .label = basename(module->path)};
    place.offset = address - (image->dwfl ? image->bias : module->start - module->offset);
    hl_function *function = hl_functions_find(&image->functions, place.offset);
    if (function) {
        place.label = hl_functions_label(function, place.label);
        place.function = function->symbol ? place.label : NULL;
        place.entry = function->start + image->bias;
        place.is_stub = function->symbol && strcmp(function->symbol, HL_PLT_SYMBOL) == 0;
    }
    return place;
}

hl_source hl_symbols_source(hl_symbols *symbols, uint64_t address, uint64_t time)
{
    hl_image *image = image_of(symbols, hl_module_map_find(symbols->map, address, time));
    return hl_lines_find(hl_image_lines(image), address - image->bias);
}

size_t hl_symbols_inlined(hl_symbols *symbols, uint64_t address, uint64_t time, hl_inlined *frames,
                          size_t room)
{
    hl_image *image = image_of(symbols, hl_module_map_find(symbols->map, address, time));
    return hl_lines_inlined(hl_image_lines(image), address - image->bias, frames, room);
}

unsigned hl_symbols_declared(hl_symbols *symbols, uint64_t address, uint64_t time)
{
    hl_image *image = image_of(symbols, hl_module_map_find(symbols->map, address, time));
    return hl_lines_declared(hl_image_lines(image), address - image->bias);
}

const char *hl_symbols_warning(const hl_symbols *symbols, size_t number)
{
    return number < symbols->warnings.count ? symbols->warnings.items[number] : NULL;
}

void hl_symbols_free(hl_symbols *symbols)
{
    if (!symbols)
        return;
    for (size_t i = 0; i < symbols->map->modules.count; i++) {
        if (symbols->images[i])
            hl_image_close(symbols->images[i]);
        free(symbols->images[i]);
    }
    for (size_t i = 0; i < symbols->warnings.count; i++)
        free(symbols->warnings.items[i]);
    free(symbols->warnings.items);
    free(symbols->images);
    free(symbols);
}

bool hl_place_same_function(const hl_place *a, const hl_place *b)
{
    bool same_module =
        a->module && b->module ? strcmp(a->module, b->module) == 0 : a->module == b->module;
    return same_module && strcmp(a->label, b->label) == 0;
}
