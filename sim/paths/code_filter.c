/* Debug information is slow to search, so it is asked only where the symbol does not match. */
#include "sim/paths/code_filter.h"

#include <fnmatch.h>
#include <string.h>

/* Whether the text is the name, or is the name followed by one of the separators. */
static bool matches(const char *pattern, const char *text, const char *separators)
{
    size_t length = strlen(pattern);
    return (strncmp(text, pattern, length) == 0 && strchr(separators, text[length])) ||
           fnmatch(pattern, text, 0) == 0;
}

static bool is_module(const hl_code_filter *filter, const char *module)
{
    return !filter->module || (module && (matches(filter->module, module, "") ||
                                          matches(filter->module, basename(module), ".")));
}

static bool is_function(const hl_code_filter *filter, const char *name)
{
    bool is_it = !filter->function || hl_name_matches(filter->function, name);
    if (filter->record && is_it)
        filter->record->has_passed = true;
    else if (filter->record && !filter->record->has_passed)
        hl_near_name_offer(&filter->record->near, filter->function, name);
    return is_it;
}

static bool is_inlined_at(const hl_code_filter *filter, hl_symbols *symbols, uint64_t address,
                          uint64_t time)
{
    hl_frames frames;
    hl_symbols_frames(symbols, address, time, &frames);
    for (size_t i = 1; i < frames.count; i++)
        if (is_function(filter, frames.items[i].function))
            return true;
    return false;
}

static bool passes(const hl_code_filter *filter, hl_symbols *symbols, uint64_t head,
                   const uint64_t *inlined_at, size_t count, uint64_t time)
{
    if (!filter->function && !filter->module)
        return true;
    hl_place place = hl_symbols_place(symbols, head, time);
    if (!is_module(filter, place.module))
        return false;
    bool is_in = is_function(filter, place.label);
    for (size_t i = 0; !is_in && i < count; i++)
        is_in = is_inlined_at(filter, symbols, inlined_at[i], time);
    return is_in;
}

bool hl_code_filter_passes_path(const hl_code_filter *filter, hl_symbols *symbols,
                                const hl_path *path)
{
    const hl_loop *loop = filter->loop ? hl_loops_find_path(filter->loops, path) : NULL;
    if (filter->loop && filter->loop != (loop ? loop->head : path->head))
        return false;
    return passes(filter, symbols, path->head, (uint64_t[]){path->head, path->latch}, 2,
                  path->seen_at);
}

bool hl_code_filter_passes_loop(const hl_code_filter *filter, hl_symbols *symbols,
                                const hl_loop *loop)
{
    return (!filter->loop || filter->loop == loop->head) &&
           passes(filter, symbols, loop->head, &loop->test, 1, loop->seen_at);
}

bool hl_code_filter_passes_address(const hl_code_filter *filter, hl_symbols *symbols,
                                   uint64_t address, uint64_t time)
{
    return passes(filter, symbols, address, &address, 1, time);
}

bool hl_code_filter_passes_names(const hl_code_filter *filter, const char *label,
                                 const char *module)
{
    return is_module(filter, module) && is_function(filter, label);
}
