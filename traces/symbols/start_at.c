/* Reads from the trace's start, looking closely only at the runs that touch an entry address. */
#include "traces/symbols/start_at.h"

#include <stdlib.h>

#include "traces/symbols/image.h"

typedef struct search {
    const hl_module_map *map;
    const hl_binaries *binaries;
    hl_addresses entries;
    HL_ARRAY(size_t) owners;  /* the module of each entry */
    HL_ARRAY(bool) may_enter; /* by run */
    uint64_t dictionary;
} search;

static hl_status refuse_name(const search *s, const char *function, hl_error *err)
{
    hl_near_name near = {0};
    for (size_t i = 0; i < s->map->modules.count; i++)
        hl_image_suggest(&s->map->modules.items[i].module, s->binaries, function, &near);
    return hl_fail(err, "none of its files that are still as recorded has a function '%s'%s%s%s",
                   function, *near.text ? "; did you mean '" : "", near.text,
                   *near.text ? "'?" : "");
}

static hl_status list_entries(search *s, const char *function, hl_error *err)
{
    for (size_t i = 0; i < s->map->modules.count; i++) {
        if (!hl_image_find_entries(&s->map->modules.items[i].module, s->binaries, function,
                                   &s->entries))
            return hl_fail_memory(err);
        while (s->owners.count < s->entries.count)
            if (!hl_array_push(&s->owners, i))
                return hl_fail_memory(err);
    }
    return s->entries.count ? HL_OK : refuse_name(s, function, err);
}

/* With no `time`, whether it could be one at any time. */
static bool is_entry(const search *s, uint64_t address, const uint64_t *time)
{
    for (size_t i = 0; i < s->entries.count; i++)
        if (s->entries.items[i] == address &&
            (!time || hl_module_map_find(s->map, address, *time) ==
                          &s->map->modules.items[s->owners.items[i]]))
            return true;
    return false;
}

static bool follow_dictionary(search *s, const hl_batch *batch)
{
    if (s->dictionary == batch->dictionary)
        return true;
    s->dictionary = batch->dictionary;
    s->may_enter.count = 0;
    if (!hl_array_extend(&s->may_enter, batch->run_count))
        return false;
    for (size_t i = 0; i < batch->run_count; i++)
        for (size_t j = 0; j < batch->runs[i].count; j++)
            s->may_enter.items[i] |= is_entry(s, batch->runs[i].branches[j].next, NULL);
    return true;
}

static bool search_batch(const search *s, const hl_batch *batch, hl_position *found)
{
    hl_position at = batch->start;
    for (size_t i = 0; i < batch->length; i++) {
        const hl_run *run = &batch->runs[batch->order[i]];
        *found = at;
        for (size_t j = 0; s->may_enter.items[batch->order[i]] && j < run->count; j++) {
            found->branches++;
            found->insns += run->branches[j].insns;
            if (is_entry(s, run->branches[j].next, &found->branches))
                return true;
        }
        at = hl_position_after(at, run);
    }
    return false;
}

static hl_status search_trace(search *s, hl_reader *reader, hl_position *found, hl_error *err)
{
    for (hl_batch batch;;) {
        HL_TRY(hl_reader_next(reader, &batch, err));
        if (!follow_dictionary(s, &batch))
            return hl_fail_memory(err);
        if (search_batch(s, &batch, found))
            return HL_OK;
    }
}

hl_status hl_find_first_entry(const char *trace, const hl_binaries *binaries, const char *function,
                              const hl_window *window, hl_position *found, hl_error *err)
{
    hl_reader *reader;
    HL_TRY(hl_reader_open(&reader, trace, window, err));
    search s = {.map = &hl_reader_meta(reader)->modules, .binaries = binaries};
    hl_status status = list_entries(&s, function, err);
    if (status == HL_OK)
        status = search_trace(&s, reader, found, err);
    else
        hl_error_prefix(err, "%s", trace);
    bool starts_late = window && (window->origin.branches || window->skip);
    if (status == HL_END)
        status = hl_fail(err, "%s: '%s' is never entered%s", trace, function,
                         starts_late ? " after the window's start" : "; was it inlined?");
    free(s.entries.items);
    free(s.owners.items);
    free(s.may_enter.items);
    hl_reader_close(reader);
    return status;
}
