/* Chooses the frame of a stack that results are put down to. */
#include "traces/events/site.h"

#include <string.h>

#include "common/text.h"
#include "traces/symbols/own_code.h"

/* With `anywhere`, a system library's frame will do. */
static bool find(hl_symbols *symbols, hl_stack stack, uint64_t position, bool anywhere,
                 hl_site *site)
{
    hl_frames frames;
    for (uint32_t i = 0; i < stack.depth; i++) {
        uint64_t address = stack.frames[i];
        const char *module = hl_symbols_place(symbols, address, position).module;
        if (!anywhere && !hl_is_own_code(module, NULL, NULL))
            continue; /* without reading the library's debugging information */
        hl_symbols_frames(symbols, address, position, &frames);
        for (size_t level = frames.count; level--;) {
            const hl_frame *frame = &frames.items[level];
            if (anywhere || hl_is_own_code(module, frame->at.file, frame->function)) {
                *site = (hl_site){address, i, *frame};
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

bool hl_site_is_runtime(const char *module, const char *function, const char *file)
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
