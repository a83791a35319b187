/*
 * Wrappers from headers are compiled into the program, so they are told by their source file or,
 * without debugging information, by their reserved names.
 */
#include "traces/events/site.h"

#include <string.h>

#include "common/text.h"

static bool is_system_module(const char *path)
{
    return hl_text_starts(path, "/lib") || hl_text_starts(path, "/usr/lib") ||
           (path && strstr(path, "/lib/hotloop/interpose/"));
}

/* A demangled template starts with its return type: "void std::lock<...>(...)". */
static bool is_library_function(const char *name)
{
    const char *start = name + strcspn(name, "<(");
    while (start > name && start[-1] != ' ')
        start--;
    return hl_text_starts(start, "std::") || hl_text_starts(start, "__g") ||
           hl_text_starts(name, "operator new");
}

static bool is_own(const hl_frame *frame)
{
    const char *file = frame->at.file;
    if (!file)
        return !is_library_function(frame->function);
    return !hl_text_starts(file, "/usr/include/") && !strstr(file, "/include/c++/") &&
           !strstr(file, "-linux-gnu/c++/"); /* clang reaches these by way of /usr/bin/.. */
}

/* With `anywhere`, a system library's frame will do. */
static bool find(hl_symbols *symbols, hl_stack stack, uint64_t position, bool anywhere,
                 hl_site *site)
{
    hl_frames frames;
    for (uint32_t i = 0; i < stack.depth; i++) {
        uint64_t address = stack.frames[i];
        if (!anywhere && is_system_module(hl_symbols_place(symbols, address, position).module))
            continue;
        hl_symbols_frames(symbols, address, position, &frames);
        for (size_t level = frames.count; level--;) {
            if (anywhere || is_own(&frames.items[level])) {
                *site = (hl_site){address, i, frames.items[level]};
                return true;
            }
        }
    }
    return false;
}

hl_site hl_site_of(hl_symbols *symbols, hl_stack stack, uint64_t position)
{
    hl_site site = {.frame.function = HL_UNKNOWN_CODE};
    if (!find(symbols, stack, position, false, &site))
        find(symbols, stack, position, true, &site);
    return site;
}

bool hl_site_is_scaffolding(const char *module, const char *function, const char *file)
{
    static const char *const modules[] = {"/libc.so", "/libstdc++.so", "/libgomp.so",
                                          "/lib/hotloop/"};
    for (size_t i = 0; module && i < HL_LENGTH(modules); i++)
        if (strstr(module, modules[i]))
            return true;
    return !function || strcmp(function, "_start") == 0 || (file && strstr(file, "/include/c++/"));
}

const char *hl_site_critical_name(const char *variable)
{
    static const char prefix[] = ".gomp_critical_user_";
    return hl_text_starts(variable, prefix) ? variable + strlen(prefix) : NULL;
}
