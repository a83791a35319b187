/* Naming an address is slow, so each is named once in each process, and only when it is shown. */
#include "sim/threads/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "common/text.h"
#include "traces/events/site.h"

typedef struct known_stack {
    hl_stack stack;
    uint64_t position;
    uint32_t process;
    uint32_t index;           /* of its site's frame */
    const hl_code_site *site; /* NULL until it is asked for */
} known_stack;

/* An address's sites in `inlined`, innermost first. */
typedef struct known_address {
    uint32_t first, count;
} known_address;

typedef struct hl_run_names {
    hl_numbering stack_numbers, site_numbers, address_numbers;
    HL_ARRAY(known_stack) stacks;
    hl_numbering entry_numbers;
    HL_ARRAY(uint64_t *) entries; /* the frames of stacks that no reader holds */
    HL_ARRAY(hl_code_site *) sites;
    HL_ARRAY(known_address) addresses;
    HL_ARRAY(const hl_code_site *) inlined;
    bool has_ordinals;
} names;

hl_status hl_run_names_create(hl_thread_run *run, hl_error *err)
{
    names *n = run->names = calloc(1, sizeof *run->names);
    hl_code_site *unknown = calloc(1, sizeof *unknown);
    if (!n || !unknown || !hl_array_push(&n->sites, unknown)) {
        free(unknown);
        return hl_fail_memory(err);
    }
    return hl_array_push(&n->stacks, (known_stack){.site = unknown}) ? HL_OK : hl_fail_memory(err);
}

static uint64_t epoch_of(const hl_thread_run *run, uint32_t process, uint64_t position)
{
    const hl_module_map *map = &run->processes.items[process].meta->modules;
    return map->overlays.count ? hl_module_map_epoch(map, position) : 0;
}

bool hl_run_add_stack(hl_thread_run *run, uint32_t process, hl_stack stack, uint64_t position,
                      uint32_t *number)
{
    names *n = run->names;
    *number = 0;
    if (!stack.depth)
        return true;
    hl_triple key = {(uint64_t)process << 32 | stack.number,
                     stack.number ? 0 : (uintptr_t)stack.frames, epoch_of(run, process, position)};
    if (!hl_array_reserve(&n->stacks, 1) || !hl_numbering_get(&n->stack_numbers, key, number))
        return false;
    if (++*number == n->stacks.count)
        n->stacks.items[n->stacks.count++] = (known_stack){stack, position, process, 0, NULL};
    return true;
}

/* GCC gives the pragma's line to the entry of the region's function, and not to the call. */
bool hl_run_add_region(hl_thread_run *run, uint32_t process, const hl_event *event,
                       uint32_t *number)
{
    uint64_t address = event->value, position = event->position;
    if (!address)
        return hl_run_add_stack(run, process, event->stack, position, number);
    names *n = run->names;
    uint32_t entry;
    if (!hl_numbering_get(&n->entry_numbers, (hl_triple){address, 0, 0}, &entry) ||
        !hl_array_extend(&n->entries, (size_t)entry + 1))
        return false;
    uint64_t **frame = &n->entries.items[entry];
    if (!*frame)
        *frame = malloc(sizeof **frame);
    if (!*frame)
        return false;
    **frame = address;
    return hl_run_add_stack(run, process, (hl_stack){*frame, 1, 0}, position, number);
}

static uint64_t hash_text(const char *text)
{
    return text ? XXH3_64bits(text, strlen(text)) : 0;
}

static char *where_is(hl_source_line source, hl_place place)
{
    if (source.file)
        return hl_text_format("%s:%u", basename(source.file), source.line);
    return hl_text_format("%s%s0x%" PRIx64, place.module ? basename(place.module) : "",
                          place.module ? "+" : "", place.offset);
}

static const hl_code_site *intern(names *n, const hl_frame *frame, hl_place place)
{
    hl_source_line source = frame->at;
    hl_triple key = {hash_text(frame->function),
                     hash_text(source.file ? source.file : place.module),
                     source.file ? source.line : place.offset};
    uint32_t number;
    if (hl_numbering_find(&n->site_numbers, key, &number))
        return n->sites.items[number + 1];
    hl_code_site *site = malloc(sizeof *site);
    char *where = where_is(source, place);
    if (!site || !where || !hl_array_reserve(&n->sites, 1) ||
        !hl_numbering_add(&n->site_numbers, key, &number)) {
        free(site);
        free(where);
        return n->sites.items[0];
    }
    *site =
        (hl_code_site){number + 1, frame->function, place.module, source.file, source.line, where};
    return n->sites.items[n->sites.count++] = site;
}

const hl_code_site *hl_run_site(hl_thread_run *run, uint32_t stack)
{
    known_stack *known = &run->names->stacks.items[stack];
    if (!known->site) {
        hl_symbols *symbols = run->processes.items[known->process].symbols;
        hl_site found = hl_site_of(symbols, known->stack, known->position);
        known->index = found.index;
        known->site = intern(run->names, &found.frame,
                             hl_symbols_place(symbols, found.address, known->position));
    }
    return known->site;
}

const hl_code_site *hl_run_site_numbered(const hl_thread_run *run, uint32_t number)
{
    return run->names->sites.items[number];
}

static known_address sites_at(hl_thread_run *run, const known_stack *stack, uint64_t address)
{
    names *n = run->names;
    hl_triple key = {address, stack->process, epoch_of(run, stack->process, stack->position)};
    uint32_t number;
    if (hl_numbering_find(&n->address_numbers, key, &number))
        return n->addresses.items[number];
    hl_symbols *symbols = run->processes.items[stack->process].symbols;
    hl_place place = hl_symbols_place(symbols, address, stack->position);
    hl_frames frames;
    hl_symbols_frames(symbols, address, stack->position, &frames);
    known_address known = {(uint32_t)n->inlined.count, (uint32_t)frames.count};
    if (!hl_array_reserve(&n->inlined, frames.count) || !hl_array_reserve(&n->addresses, 1) ||
        !hl_numbering_add(&n->address_numbers, key, &number))
        return (known_address){0};
    while (frames.count)
        n->inlined.items[n->inlined.count++] = intern(n, &frames.items[--frames.count], place);
    return n->addresses.items[n->addresses.count++] = known;
}

void hl_run_callers(hl_thread_run *run, uint32_t stack, hl_code_sites *callers)
{
    const hl_code_site *first = hl_run_site(run, stack);
    const known_stack *known = &run->names->stacks.items[stack];
    callers->count = 0;
    for (uint32_t i = known->index; i < known->stack.depth; i++) {
        known_address at = sites_at(run, known, known->stack.frames[i]);
        for (uint32_t j = 0; j < at.count && callers->count < HL_LENGTH(callers->items); j++) {
            const hl_code_site *site = run->names->inlined.items[at.first + j];
            if (callers->count ? !hl_site_is_runtime(site->module, site->function, site->file)
                               : site == first)
                callers->items[callers->count++] = site;
        }
    }
}

const char *hl_run_variable(hl_thread_run *run, uint32_t number)
{
    hl_sync_object *object = &run->objects.items[number];
    if (!object->named && hl_object_has_address(object->type) && object->origin != HL_ALLOCATED)
        object->variable = hl_symbols_variable(run->processes.items[object->process].symbols,
                                               object->address, object->position);
    object->named = true;
    return object->variable;
}

const char *hl_run_object_noun(const hl_thread_run *run, uint32_t number)
{
    const hl_sync_object *object = &run->objects.items[number];
    switch (object->type) {
    case HL_OBJECT_OMP_CRITICAL:
        return "omp critical";
    case HL_OBJECT_OMP_BARRIER:
        return "omp barrier";
    case HL_OBJECT_OMP_ORDERED:
        return "omp ordered";
    case HL_OBJECT_OMP_TASKS:
        return "omp tasks";
    case HL_OBJECT_OMP_IDLE:
        return "next omp region";
    default:
        return object->function ? object->function : hl_object_type_name(object->type);
    }
}

/* Objects of a process that came about alike at one line are told apart by their order. */
static void number_duplicates(hl_thread_run *run)
{
    hl_numbering keys = {0};
    HL_ARRAY(hl_sync_object *) latest = {0};
    run->names->has_ordinals = true;
    for (size_t i = 1; i < run->objects.count; i++) {
        hl_sync_object *object = &run->objects.items[i];
        if (!hl_object_has_address(object->type) || hl_run_variable(run, (uint32_t)i))
            continue;
        hl_triple key = {object->process, (uint64_t)object->type << 8 | object->origin,
                         hl_run_site(run, object->stack)->number};
        uint32_t number;
        if (!hl_numbering_get(&keys, key, &number) || !hl_array_extend(&latest, (size_t)number + 1))
            break;
        hl_sync_object *before = latest.items[number];
        if (before && !before->ordinal)
            before->ordinal = 1;
        object->ordinal = before ? before->ordinal + 1 : 0;
        latest.items[number] = object;
    }
    hl_numbering_free(&keys);
    free((void *)latest.items);
}

static char *make_label(hl_thread_run *run, uint32_t number)
{
    static const char *const origins[] = {"first used", "made", "allocated"};
    const hl_sync_object *object = &run->objects.items[number];
    const char *variable = hl_run_variable(run, number), *noun = hl_run_object_noun(run, number);
    if (hl_site_critical_name(variable))
        return hl_text_format("omp critical(%s)", hl_site_critical_name(variable));
    if (variable)
        return strdup(variable);
    if (object->type == HL_OBJECT_THREAD && object->address != HL_NO_THREAD)
        return strdup(run->threads.items[object->address].label);
    if (object->type == HL_OBJECT_OMP_CRITICAL && object->address <= 1)
        return strdup(object->address ? "omp atomic" : "omp critical");
    if (!hl_object_has_address(object->type))
        return strdup(noun);
    const char *where = hl_run_site(run, object->stack)->where;
    if (!where)
        return hl_text_format("%s at 0x%" PRIx64, noun, object->address);
    if (!run->names->has_ordinals)
        number_duplicates(run);
    return object->ordinal ? hl_text_format("%s #%u %s at %s", noun, object->ordinal,
                                            origins[object->origin], where)
                           : hl_text_format("%s %s at %s", noun, origins[object->origin], where);
}

const char *hl_run_object_label(hl_thread_run *run, uint32_t number)
{
    hl_sync_object *object = &run->objects.items[number];
    if (!object->label)
        object->label = make_label(run, number);
    return object->label ? object->label : hl_run_object_noun(run, number);
}

void hl_run_names_free(hl_thread_run *run)
{
    names *n = run->names;
    if (!n)
        return;
    for (size_t i = 0; i < n->sites.count; i++) {
        free(n->sites.items[i]->where);
        free(n->sites.items[i]);
    }
    for (size_t i = 0; i < n->entries.count; i++)
        free(n->entries.items[i]);
    free(n->entries.items);
    hl_numbering_free(&n->entry_numbers);
    hl_numbering_free(&n->stack_numbers);
    hl_numbering_free(&n->site_numbers);
    hl_numbering_free(&n->address_numbers);
    free(n->stacks.items);
    free(n->sites.items);
    free(n->addresses.items);
    free(n->inlined.items);
    free(n);
}
