/* Opens each module's file when an address in it is first asked about. */
#include "traces/symbols/symbols.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "traces/symbols/image.h"

typedef struct warning {
    size_t module;
    char *text;
} warning;

struct hl_symbols {
    pthread_mutex_t lock; /* of the images and the warnings, which are filled in on demand */
    const hl_module_map *map;
    hl_image **images; /* by module; NULL until asked for */
    const hl_binaries *binaries;
    hl_image blank;
    HL_ARRAY(warning) warnings; /* in the order of their modules, whoever asked first */
};

static hl_symbols *lock(hl_symbols *symbols)
{
    pthread_mutex_lock(&symbols->lock);
    return symbols;
}

static void unlock(hl_symbols **symbols)
{
    pthread_mutex_unlock(&(*symbols)->lock);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration */
#define LOCK_UNTIL_RETURN(symbols)                                                                 \
    __attribute__((cleanup(unlock), unused)) hl_symbols *locked = lock(symbols)
/* NOLINTEND(bugprone-macro-parentheses) */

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
    **out = (hl_symbols){PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, .map = map, .images = images};
    return HL_OK;
}

void hl_symbols_offer(hl_symbols *symbols, hl_binaries *binaries)
{
    symbols->binaries = binaries;
    hl_binaries_note_use(binaries, symbols->map);
}

static void warn_once(hl_symbols *symbols, size_t module, const char *message)
{
    for (size_t i = 0; i < symbols->warnings.count; i++)
        if (strcmp(symbols->warnings.items[i].text, message) == 0)
            return;
    warning added = {module, strdup(message)};
    if (!added.text || !hl_array_push(&symbols->warnings, added)) {
        free(added.text);
        return;
    }
    warning *at = &symbols->warnings.items[symbols->warnings.count - 1];
    for (; at > symbols->warnings.items && at[-1].module > module; at--)
        *at = at[-1];
    *at = added;
}

static hl_image *image_of(hl_symbols *symbols, const hl_mapped_module *mapped)
{
    if (!mapped || !*mapped->module.path)
        return &symbols->blank;
    size_t number = (size_t)(mapped - symbols->map->modules.items);
    hl_image **image = &symbols->images[number];
    hl_error err;
    if (!*image) {
        *image = malloc(sizeof **image);
        if (!*image)
            return &symbols->blank;
        if (hl_image_open(*image, &mapped->module, symbols->binaries, &err) != HL_OK)
            warn_once(symbols, number, err.message);
    }
    return *image;
}

static hl_image *with_debug(hl_symbols *symbols, hl_image *image)
{
    hl_error err;
    if (hl_image_load_debug(image, &err) == HL_OK)
        return image;
    size_t module = 0;
    while (symbols->images[module] != image)
        module++;
    warn_once(symbols, module, err.message);
    return image;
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

    LOCK_UNTIL_RETURN(symbols);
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

const hl_module_map *hl_symbols_modules(const hl_symbols *symbols)
{
    return symbols->map;
}

const uint8_t *hl_symbols_code(hl_symbols *symbols, uint64_t address, size_t size, uint64_t time)
{
    LOCK_UNTIL_RETURN(symbols);
    const hl_mapped_module *mapped = hl_module_map_find(symbols->map, address, time);
    const hl_image *image = image_of(symbols, mapped);
    GElf_Addr unused;
    size_t file_size;
    Elf *elf = mapped && image->has_code ? dwfl_module_getelf(image->dwfl_module, &unused) : NULL;
    const char *file = elf ? elf_rawfile(elf, &file_size) : NULL;
    if (!file)
        return NULL;
    uint64_t offset = address - mapped->module.start + mapped->module.offset;
    return offset <= file_size && size <= file_size - offset ? (const uint8_t *)file + offset
                                                             : NULL;
}

hl_machine hl_symbols_machine(hl_symbols *symbols, uint64_t address, uint64_t time)
{
    LOCK_UNTIL_RETURN(symbols);
    const hl_image *image = image_of(symbols, hl_module_map_find(symbols->map, address, time));
    GElf_Addr unused;
    GElf_Ehdr header;
    Elf *elf = image->dwfl_module ? dwfl_module_getelf(image->dwfl_module, &unused) : NULL;
    return elf && gelf_getehdr(elf, &header)
               ? (hl_machine){header.e_machine, header.e_ident[EI_CLASS],
                              hl_thumb_map_is_thumb(&image->thumb, address - image->bias)}
               : (hl_machine){EM_NONE, ELFCLASSNONE, false};
}

bool hl_symbols_same_code(const hl_symbols *symbols, uint64_t address, uint64_t time,
                          uint64_t other_time)
{
    const hl_module_map *map = symbols->map;
    return !map->overlays.count ||
           hl_module_map_find(map, address, time) == hl_module_map_find(map, address, other_time);
}

hl_source_line hl_symbols_source(hl_symbols *symbols, uint64_t address, uint64_t time)
{
    LOCK_UNTIL_RETURN(symbols);
    hl_image *image = image_of(symbols, hl_module_map_find(symbols->map, address, time));
    return hl_lines_find(&with_debug(symbols, image)->lines, address - image->bias);
}

hl_source_line hl_symbols_search(hl_symbols *symbols, const hl_mapped_module *module,
                                 hl_source_line wanted, uint64_t *address)
{
    LOCK_UNTIL_RETURN(symbols);
    hl_image *image = image_of(symbols, module);
    hl_source_line found = hl_lines_search(&with_debug(symbols, image)->lines, wanted, address);
    if (found.file)
        *address += image->bias;
    return found;
}

void hl_symbols_frames(hl_symbols *symbols, uint64_t address, uint64_t time, hl_frames *frames)
{
    LOCK_UNTIL_RETURN(symbols);
    hl_image *image = image_of(symbols, hl_module_map_find(symbols->map, address, time));
    hl_lines *lines = &with_debug(symbols, image)->lines;
    hl_inlined inlined[HL_MAX_INLINING];
    size_t depth = hl_lines_inlined(lines, address - image->bias, inlined, HL_MAX_INLINING);
    hl_frame *frame = frames->items;
    frame->function = hl_symbols_place(symbols, address, time).label;
    frame->declared = hl_lines_declared(lines, address - image->bias);
    frames->count = depth + 1;
    while (depth--) {
        frame++->at = inlined[depth].call;
        frame->function = inlined[depth].function ? inlined[depth].function : HL_UNKNOWN_CODE;
        frame->declared = inlined[depth].declared;
    }
    frame->at = hl_lines_find(lines, address - image->bias);
}

/* Only code is in the map, and a file's data lies above its code. */
char *hl_symbols_variable(hl_symbols *symbols, uint64_t address, uint64_t time)
{
    LOCK_UNTIL_RETURN(symbols);
    uint64_t below = 0;
    for (size_t i = 0; i < symbols->map->modules.count; i++) {
        const hl_module *module = &symbols->map->modules.items[i].module;
        if (*module->path && module->start <= address && module->start > below)
            below = module->start;
    }
    hl_image *image = image_of(symbols, hl_module_map_find(symbols->map, below, time));
    return hl_variables_name(&image->variables, with_debug(symbols, image)->debug_module,
                             address - image->bias);
}

hl_provenance hl_symbols_provenance(hl_symbols *symbols, uint64_t address, uint64_t time)
{
    LOCK_UNTIL_RETURN(symbols);
    hl_image *image = image_of(symbols, hl_module_map_find(symbols->map, address, time));
    Dwarf_Die *unit = hl_lines_unit(&with_debug(symbols, image)->lines, address - image->bias);
    return (hl_provenance){image->status.st_mtim, image->status.st_ctim,
                           unit ? hl_checksums_of_unit(unit) : (hl_checksums){0}};
}

const char *hl_symbols_warning(const hl_symbols *symbols, size_t number)
{
    LOCK_UNTIL_RETURN((hl_symbols *)symbols);
    return number < symbols->warnings.count ? symbols->warnings.items[number].text : NULL;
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
        free(symbols->warnings.items[i].text);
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
