/*
 * The table of a setup's options. Databases hold these names, in this order: add only at the end.
 */
#include "sim/study/setup.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "traces/symbols/start_at.h"

const hl_setup_option hl_setup_options[] = {
    {"skip", offsetof(hl_setup, skip), 0},
    {"count", offsetof(hl_setup, count), 1},
    {"skip_branches", offsetof(hl_setup, skip_branches), 0},
    {"count_branches", offsetof(hl_setup, count_branches), 1},
    {"thread", offsetof(hl_setup, thread), 1},
    {"top_k", offsetof(hl_setup, scoring.top_k), 1},
    {"warmup", offsetof(hl_setup, scoring.warmup), 0},
    {"interval", offsetof(hl_setup, scoring.interval), 0},
    {"score_layout", offsetof(hl_setup, scoring.layout), 0},
    {0},
};

/* These come last, in this order, since a function's name may hold commas. */
#define STOP_AT "stop_at="
#define START_AT "start_at="

uint64_t hl_setup_get(const hl_setup *setup, const hl_setup_option *option)
{
    uint64_t value;
    memcpy(&value, (const char *)setup + option->offset, sizeof value);
    return value;
}

void hl_setup_set(hl_setup *setup, const hl_setup_option *option, uint64_t value)
{
    memcpy((char *)setup + option->offset, &value, sizeof value);
}

static bool by_branch(const hl_setup *setup)
{
    return setup->skip_branches || setup->count_branches;
}

bool hl_setup_has_bounds(const hl_setup *setup)
{
    return setup->start_at || setup->stop_at || setup->skip || setup->count || by_branch(setup) ||
           setup->thread;
}

hl_status hl_setup_check(const hl_setup *setup, hl_error *err)
{
    if (by_branch(setup) && (setup->skip || setup->count))
        return hl_misuse(err, "give the window in instructions or in branches, not in both");
    if (setup->stop_at && strstr(setup->stop_at, "," START_AT))
        return hl_misuse(err, "'%.100s' is not a function's name", setup->stop_at);
    if (setup->scoring.layout > 1)
        return hl_misuse(err, "score_layout is 1 or 0");
    if (setup->thread > HL_MAX_THREAD)
        return hl_misuse(err, "threads are numbered from 1 to %d", HL_MAX_THREAD);
    return HL_OK;
}

char *hl_setup_format(const hl_setup *setup)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    for (const hl_setup_option *option = hl_setup_options; option->name; option++)
        if (hl_setup_get(setup, option))
            fprintf(stream, "%s%s=%" PRIu64, ftell(stream) ? "," : "", option->name,
                    hl_setup_get(setup, option));
    if (setup->stop_at)
        fprintf(stream, "," STOP_AT "%s", setup->stop_at);
    if (setup->start_at)
        fprintf(stream, "," START_AT "%s", setup->start_at);
    if (fclose(stream) == 0)
        return text;
    free(text);
    return NULL;
}

hl_status hl_setup_parse(hl_setup *setup, char *text, hl_error *err)
{
    *setup = (hl_setup){0};
    for (const hl_setup_option *option = hl_setup_options; option->name; option++) {
        size_t length = strlen(option->name);
        if (strncmp(text, option->name, length) != 0 || text[length] != '=')
            continue;
        char *end;
        hl_setup_set(setup, option, strtoull(text + length + 1, &end, 10));
        text = end + (*end == ',');
    }
    if (strncmp(text, STOP_AT, strlen(STOP_AT)) == 0) {
        setup->stop_at = text + strlen(STOP_AT);
        char *comma = strstr(text, "," START_AT);
        text = comma ? comma + 1 : text + strlen(text);
        if (comma)
            *comma = '\0';
    }
    if (strncmp(text, START_AT, strlen(START_AT)) == 0)
        setup->start_at = text + strlen(START_AT);
    else if (*text)
        return hl_fail(err, "unknown option '%.100s'", text);
    return setup->scoring.top_k ? hl_setup_check(setup, err) : hl_fail(err, "top_k is not set");
}

hl_status hl_setup_window(const hl_setup *setup, const char *trace, const hl_binaries *binaries,
                          hl_window *window, hl_error *err)
{
    *window = (hl_window){
        .skip = by_branch(setup) ? setup->skip_branches : setup->skip,
        .count = by_branch(setup) ? setup->count_branches : setup->count,
        .by_branch = by_branch(setup),
        .thread = (uint32_t)setup->thread,
    };
    if (setup->start_at)
        HL_TRY(hl_find_first_entry(trace, binaries, setup->start_at,
                                   &(hl_window){.thread = window->thread}, &window->origin, err));
    if (!setup->stop_at)
        return HL_OK;
    hl_window rest = *window;
    hl_position stop;
    rest.count = 0;
    HL_TRY(hl_find_first_entry(trace, binaries, setup->stop_at, &rest, &stop, err));
    window->stop = stop.branches;
    return HL_OK;
}
