/*
 * Each address is looked up once, and its location is kept. Lines count from the start of their
 * function, so an edit to another function moves nothing. File names play no part, as two builds
 * often have their sources under different names.
 */
#include "sim/paths/fingerprint.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* An address's source position in one function: the one that holds it, or one inlined there. */
typedef struct hl_frame_position {
    uint64_t function; /* a hash of its name */
    int64_t line;
    unsigned column, span;
} frame_position;

typedef struct hl_location {
    hl_known_by known_by;
    uint64_t identity;    /* a hash of its build and offset, or else of its function's name */
    int64_t in_file;      /* its offset in its module's file */
    int64_t in_function;  /* its offset from its function's entry */
    size_t first, frames; /* in `lines`, outermost first */
} location;

/* A line that the compiler left out. */
#define NO_LINE INT64_MIN

static uint64_t hash_of(const char *text)
{
    return text ? XXH64(text, strlen(text), 0) : 0;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    return XXH64(&word, sizeof word, hash);
}

static bool holds_build(const hl_module_map *map, const hl_file_id *id)
{
    for (size_t i = 0; id->kind != HL_ID_NONE && i < map->modules.count; i++)
        if (hl_file_id_equal(&map->modules.items[i].module.id, id))
            return true;
    return false;
}

/* Assembly has lines but no declarations, so there a function starts where its code does. */
static bool add_lines(hl_fingerprinter *maker, location *at, uint64_t address, uint64_t entry,
                      uint64_t time)
{
    hl_frames frames;
    hl_symbols_frames(maker->symbols, address, time, &frames);
    if (!frames.items[frames.count - 1].at.file)
        return true;
    at->known_by = HL_KNOWN_BY_SOURCE;
    at->first = maker->lines.count;
    at->frames = frames.count;
    for (const hl_frame *frame = frames.items; frame < frames.items + frames.count; frame++) {
        const hl_declaration *declared = &frame->declared;
        unsigned start = declared->source.line
                             ? declared->source.line
                             : hl_symbols_source(maker->symbols, entry, time).line;
        frame_position line = {
            .function = hash_of(declared->function ? declared->function : frame->function),
            .line = frame->at.line ? (int64_t)frame->at.line - start : NO_LINE,
            .column = frame->at.column,
            .span = declared->span,
        };
        if (!hl_array_push(&maker->lines, line))
            return false;
    }
    return true;
}

static bool locate(hl_fingerprinter *maker, uint64_t address, uint64_t time, location *at)
{
    const hl_mapped_module *mapped = hl_module_map_find(maker->modules, address, time);
    *at = (location){.known_by = HL_KNOWN_BY_ADDRESS, .identity = address};
    if (!mapped || !*mapped->module.path)
        return true;
    const hl_module *module = &mapped->module;
    at->in_file = (int64_t)(address - module->start + module->offset);
    if (holds_build(maker->other_modules, &module->id)) {
        at->identity = XXH64(module->id.bytes, module->id.size, (uint64_t)at->in_file);
        return true;
    }
    hl_place place = hl_symbols_place(maker->symbols, address, time);
    at->known_by = place.function ? HL_KNOWN_BY_NAME : HL_KNOWN_BY_CODE;
    at->identity = hash_of(place.function);
    at->in_function = (int64_t)(address - place.entry);
    return add_lines(maker, at, address, place.entry, time);
}

/* Valid until the next call. NULL when memory runs out. */
static const location *location_of(hl_fingerprinter *maker, const hl_path *path, uint64_t address)
{
    hl_triple key = {address, hl_module_map_epoch(maker->modules, path->seen_at), 0};
    uint32_t number;
    location at;
    if (!hl_numbering_find(&maker->addresses, key, &number) &&
        (!locate(maker, address, path->seen_at, &at) || !hl_array_push(&maker->locations, at) ||
         !hl_numbering_add(&maker->addresses, key, &number)))
        return NULL;
    return &maker->locations.items[number];
}

static uint64_t target_of(const hl_fingerprinter *maker, const hl_path *path, size_t step)
{
    const hl_branch *branch = hl_profile_step(maker->profile, path, step);
    return branch->kind == HL_NOT_TAKEN || !hl_path_knows_target(path, step) ? branch->pc
                                                                             : branch->next;
}

/* The path's first address that lies in a rebuilt file decides. */
bool hl_path_known_by(hl_fingerprinter *maker, const hl_path *path, hl_known_by *known_by)
{
    const location *at = location_of(maker, path, path->head);
    for (size_t i = 0; at && at->known_by == HL_KNOWN_BY_ADDRESS && i < path->length; i++)
        at = location_of(maker, path, target_of(maker, path, i));
    *known_by = at ? at->known_by : HL_KNOWN_BY_CODE;
    return at != NULL;
}

static bool add_position(hl_fingerprinter *maker, int64_t position, hl_fingerprint *fingerprint)
{
    fingerprint->length++;
    return hl_array_push(&maker->positions, position);
}

static bool add_source(hl_fingerprinter *maker, const location *at, hl_fingerprint_basis basis,
                       hl_fingerprint *fingerprint)
{
    for (size_t i = basis.with_callers ? 0 : at->frames - 1; i < at->frames; i++) {
        frame_position line = maker->lines.items[at->first + i];
        fingerprint->shape =
            mix(mix(fingerprint->shape, line.function), basis.with_columns ? line.column : 0);
        fingerprint->spans = mix(fingerprint->spans, line.span);
        if (!add_position(maker, line.line, fingerprint))
            return false;
    }
    return true;
}

static bool add_address(hl_fingerprinter *maker, const hl_path *path, uint64_t address,
                        hl_fingerprint_basis basis, hl_fingerprint *fingerprint)
{
    const location *at = location_of(maker, path, address);
    if (!at)
        return false;
    if (basis.known_by == HL_KNOWN_BY_SOURCE && at->known_by == HL_KNOWN_BY_SOURCE)
        return add_source(maker, at, basis, fingerprint);
    bool identifies = basis.known_by >= HL_KNOWN_BY_SOURCE || at->known_by == HL_KNOWN_BY_ADDRESS;
    fingerprint->shape = mix(fingerprint->shape, identifies ? at->identity : address - path->head);
    return true;
}

/*
 * By source, only decisions count. Where a direct jump stands, or where a branch leads, depends on
 * how the compiler laid the code out.
 */
static bool add_step(hl_fingerprinter *maker, const hl_path *path, size_t step,
                     hl_fingerprint_basis basis, hl_fingerprint *fingerprint)
{
    const hl_branch *branch = hl_profile_step(maker->profile, path, step);
    bool by_source = basis.known_by == HL_KNOWN_BY_SOURCE;
    if (!by_source || branch->kind != HL_JUMP) {
        fingerprint->shape = mix(fingerprint->shape, branch->kind);
        if (!add_address(maker, path, branch->pc, basis, fingerprint))
            return false;
    }
    bool target_counts = !by_source || branch->kind == HL_IJUMP || step + 1 == path->length;
    return !target_counts ||
           add_address(maker, path, target_of(maker, path, step), basis, fingerprint);
}

bool hl_path_fingerprint(hl_fingerprinter *maker, const hl_path *path, hl_fingerprint_basis basis,
                         hl_fingerprint *fingerprint)
{
    *fingerprint = (hl_fingerprint){.first = maker->positions.count};
    const location *head = location_of(maker, path, path->head);
    bool fits = head != NULL;
    if (fits && basis.known_by == HL_KNOWN_BY_NAME) {
        fingerprint->shape = head->identity;
        fits = add_position(maker, head->in_function, fingerprint);
    } else if (fits && basis.known_by == HL_KNOWN_BY_CODE) {
        fits = add_position(maker, head->in_file, fingerprint);
    }
    fits = fits && add_address(maker, path, path->head, basis, fingerprint);
    for (size_t step = 0; fits && step < path->length; step++)
        fits = add_step(maker, path, step, basis, fingerprint);
    return fits;
}

void hl_fingerprinter_free(hl_fingerprinter *maker)
{
    free(maker->positions.items);
    hl_numbering_free(&maker->addresses);
    free(maker->locations.items);
    free(maker->lines.items);
}
