/*
 * Lines count from the start of their function, so an edit to another function moves nothing. The
 * names of files play no part, as two builds are often kept apart by them.
 */
#include "sim/paths/landmarks.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* Where an address stands in one of its frames. */
typedef struct hl_landmark_line {
    uint64_t function; /* a hash of its name */
    int64_t line;
    unsigned column, span;
} landmark_line;

typedef struct hl_landmark {
    hl_knowledge knowledge;
    uint64_t identity;    /* a hash of its build and offset, or else of its function's name */
    int64_t in_file;      /* its offset */
    int64_t in_function;  /* likewise */
    size_t first, frames; /* in `lines`, outermost first */
} landmark;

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
static bool add_lines(hl_landmarks *all, landmark *mark, uint64_t address, uint64_t entry,
                      uint64_t time)
{
    hl_frames frames;
    hl_symbols_frames(all->symbols, address, time, &frames);
    if (!frames.items[frames.count - 1].at.file)
        return true;
    mark->knowledge = HL_KNOWN_BY_SOURCE;
    mark->first = all->lines.count;
    mark->frames = frames.count;
    for (const hl_frame *frame = frames.items; frame < frames.items + frames.count; frame++) {
        const hl_declaration *declared = &frame->declared;
        unsigned start = declared->source.line ? declared->source.line
                                               : hl_symbols_source(all->symbols, entry, time).line;
        landmark_line line = {
            .function = hash_of(declared->function ? declared->function : frame->function),
            .line = frame->at.line ? (int64_t)frame->at.line - start : NO_LINE,
            .column = frame->at.column,
            .span = declared->span,
        };
        if (!hl_array_push(&all->lines, line))
            return false;
    }
    return true;
}

static bool survey(hl_landmarks *all, uint64_t address, uint64_t time, landmark *mark)
{
    const hl_mapped_module *mapped = hl_module_map_find(all->modules, address, time);
    *mark = (landmark){.knowledge = HL_KNOWN_BY_ADDRESS, .identity = address};
    if (!mapped || !*mapped->module.path)
        return true;
    const hl_module *module = &mapped->module;
    mark->in_file = (int64_t)(address - module->start + module->offset);
    if (holds_build(all->other_modules, &module->id)) {
        mark->identity = XXH64(module->id.bytes, module->id.size, (uint64_t)mark->in_file);
        return true;
    }
    hl_place place = hl_symbols_place(all->symbols, address, time);
    mark->knowledge = place.function ? HL_KNOWN_BY_NAME : HL_KNOWN_BY_CODE;
    mark->identity = hash_of(place.function);
    mark->in_function = (int64_t)(address - place.entry);
    return add_lines(all, mark, address, place.entry, time);
}

/* Valid until the next call. NULL when memory runs out. */
static const landmark *landmark_at(hl_landmarks *all, const hl_path *path, uint64_t address)
{
    hl_triple key = {address, hl_module_map_epoch(all->modules, path->seen_at), 0};
    uint32_t number;
    landmark mark;
    if (!hl_numbering_find(&all->addresses, key, &number) &&
        (!survey(all, address, path->seen_at, &mark) || !hl_array_push(&all->landmarks, mark) ||
         !hl_numbering_add(&all->addresses, key, &number)))
        return NULL;
    return &all->landmarks.items[number];
}

static uint64_t target_of(const hl_branch *branch)
{
    return branch->kind == HL_NOT_TAKEN ? branch->pc : branch->next;
}

/* The first address that is not the same in both traces decides. */
bool hl_landmarks_assess(hl_landmarks *landmarks, const hl_path *path, hl_knowledge *knowledge)
{
    const landmark *mark = landmark_at(landmarks, path, path->head);
    for (size_t i = 0; mark && mark->knowledge == HL_KNOWN_BY_ADDRESS && i < path->length; i++)
        mark =
            landmark_at(landmarks, path, target_of(hl_profile_step(landmarks->profile, path, i)));
    *knowledge = mark ? mark->knowledge : HL_KNOWN_BY_CODE;
    return mark != NULL;
}

static bool add_place(hl_landmarks *all, int64_t place, hl_path_print *print)
{
    print->length++;
    return hl_array_push(&all->places, place);
}

static bool add_source(hl_landmarks *all, const landmark *mark, hl_terms terms,
                       hl_path_print *print)
{
    for (size_t i = terms.with_callers ? 0 : mark->frames - 1; i < mark->frames; i++) {
        landmark_line line = all->lines.items[mark->first + i];
        print->shape = mix(mix(print->shape, line.function), terms.with_columns ? line.column : 0);
        print->spans = mix(print->spans, line.span);
        if (!add_place(all, line.line, print))
            return false;
    }
    return true;
}

static bool add_address(hl_landmarks *all, const hl_path *path, uint64_t address, hl_terms terms,
                        hl_path_print *print)
{
    const landmark *mark = landmark_at(all, path, address);
    if (!mark)
        return false;
    if (terms.knowledge == HL_KNOWN_BY_SOURCE && mark->knowledge == HL_KNOWN_BY_SOURCE)
        return add_source(all, mark, terms, print);
    bool identifies =
        terms.knowledge >= HL_KNOWN_BY_SOURCE || mark->knowledge == HL_KNOWN_BY_ADDRESS;
    print->shape = mix(print->shape, identifies ? mark->identity : address - path->head);
    return true;
}

/*
 * In the source, only decisions count: where a jump stands or a branch leads is a matter of layout.
 */
static bool add_step(hl_landmarks *all, const hl_path *path, size_t step, hl_terms terms,
                     hl_path_print *print)
{
    const hl_branch *branch = hl_profile_step(all->profile, path, step);
    bool by_source = terms.knowledge == HL_KNOWN_BY_SOURCE;
    if (!by_source || branch->kind != HL_JUMP) {
        print->shape = mix(print->shape, branch->kind);
        if (!add_address(all, path, branch->pc, terms, print))
            return false;
    }
    bool target_counts = !by_source || branch->kind == HL_IJUMP || step + 1 == path->length;
    return !target_counts || add_address(all, path, target_of(branch), terms, print);
}

bool hl_landmarks_print(hl_landmarks *landmarks, const hl_path *path, hl_terms terms,
                        hl_path_print *print)
{
    *print = (hl_path_print){.first = landmarks->places.count};
    const landmark *head = landmark_at(landmarks, path, path->head);
    bool fits = head != NULL;
    if (fits && terms.knowledge == HL_KNOWN_BY_NAME) {
        print->shape = head->identity;
        fits = add_place(landmarks, head->in_function, print);
    } else if (fits && terms.knowledge == HL_KNOWN_BY_CODE) {
        fits = add_place(landmarks, head->in_file, print);
    }
    fits = fits && add_address(landmarks, path, path->head, terms, print);
    for (size_t step = 0; fits && step < path->length; step++)
        fits = add_step(landmarks, path, step, terms, print);
    return fits;
}

void hl_landmarks_free(hl_landmarks *landmarks)
{
    free(landmarks->places.items);
    hl_numbering_free(&landmarks->addresses);
    free(landmarks->landmarks.items);
    free(landmarks->lines.items);
}
