/* The memory that the races own, and the names and sites of their parts. */
#include "sim/threads/races/races.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "traces/symbols/own_code.h"

void *hl_races_own(hl_races *races, void *memory)
{
    if (memory && hl_array_push(&races->owned, memory))
        return memory;
    free(memory);
    races->exhausted = true;
    return NULL;
}

const char *hl_races_format(hl_races *races, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text;
    text = hl_races_own(races, vasprintf(&text, format, args) < 0 ? NULL : text);
    va_end(args);
    return text ? text : "";
}

const char *hl_races_copy(hl_races *races, const char *text)
{
    return text ? hl_races_format(races, "%s", text) : NULL;
}

void hl_races_free(hl_races *races)
{
    for (size_t i = 0; i < races->owned.count; i++)
        free(races->owned.items[i]);
    free(races->owned.items);
    free(races->races.items);
    free(races->problems.items);
    free(races->suppressed.items);
    free(races->processes.items);
    free(races->modules.items);
    free(races->creators.items);
    hl_index_free(&races->race_index);
    hl_index_free(&races->problem_index);
    *races = (hl_races){0};
}

uint64_t hl_races_hidden(const hl_races *races)
{
    uint64_t count = 0;
    for (size_t i = 0; i < races->suppressed.count; i++)
        count += races->suppressed.items[i].is_shipped ? 0 : races->suppressed.items[i].count;
    return count;
}

const char *hl_race_kind(const hl_race *race)
{
    hl_race_action a = race->accesses[0].action, b = race->accesses[1].action;
    if (a == HL_RACE_READ || b == HL_RACE_READ)
        return "read-write";
    return a == HL_RACE_WRITE && b == HL_RACE_WRITE ? "write-write" : "unknown";
}

const char *hl_race_action_name(hl_race_action action)
{
    static const char *const names[] = {NULL, "read", "write"};
    return names[action];
}

const char *hl_race_storage_name(hl_race_storage storage)
{
    static const char *const names[] = {"unknown", "global", "stack", "heap"};
    return names[storage];
}

const char *hl_race_file_name(const char *path)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash ? slash + 1 : path ? path : "";
}

bool hl_race_text_holds(const char *text, const char *const *parts)
{
    for (; text && *parts; parts++)
        if (strstr(text, *parts))
            return true;
    return false;
}

bool hl_race_frame_is_own(const hl_race_frame *frame)
{
    return hl_is_own_code(frame->module, frame->file, frame->function);
}

hl_race_frame hl_race_site(hl_race_stack stack)
{
    for (size_t i = 0; i < stack.depth; i++)
        if (hl_race_frame_is_own(&stack.frames[i]))
            return stack.frames[i];
    return stack.depth ? stack.frames[0] : (hl_race_frame){0};
}

hl_race_frame hl_race_access_site(const hl_race_access *access)
{
    return access->exact ? hl_race_site(access->stack) : (hl_race_frame){0};
}

const char *hl_race_doubt_reason(hl_race_doubt doubt)
{
    static const char *const reasons[] = {
        [HL_DOUBT_HIDDEN_ORDER] = "atomic operations, which the tool cannot see, may order the two",
        [HL_DOUBT_REGION] = "both in OpenMP code whose ordering the tool cannot see",
        [HL_DOUBT_REGION_EDGE] = "one side in OpenMP code whose ordering the tool cannot see",
        [HL_DOUBT_ATOMIC] = "probably an atomic operation, which the tool takes for a plain one",
        [HL_DOUBT_RUNTIME] = "inside the OpenMP runtime, whose own ordering the tool cannot see",
    };
    return reasons[doubt];
}
