/*
 * Runs from text. Each line is an event: its time, thread and kind, then any of a type, an object,
 * flags such as "shared", and fields such as "value=8". "at=0x10,0x20" is its stack.
 *
 *     10 2 acquire mutex 0xa at=0x100
 */
#ifndef HL_TESTS_SIM_THREADS_RUNS_H
#define HL_TESTS_SIM_THREADS_RUNS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/threads/load.h"
#include "sim/threads/sum_heap.h"
#include "sim/threads/sum_locks.h"
#include "sim/threads/sum_messages.h"
#include "sim/threads/sum_path.h"
#include "sim/threads/sum_regions.h"
#include "sim/threads/sum_waits.h"
#include "tests/support/unit.h"
#include "traces/events/writer.h"

static inline bool read_name(hl_event *event, const char *word)
{
    static const char *const flags[] = {"shared",    "try",      "timed",  "failed",
                                        "broadcast", "implicit", "runtime"};
    for (unsigned i = 0; i < HL_LENGTH(flags); i++)
        if (strcmp(word, flags[i]) == 0)
            return (event->flags |= 1U << i);
    for (unsigned i = 1; i < HL_OBJECT_TYPES; i++)
        if (strcmp(word, hl_object_type_name(i)) == 0)
            return (event->type = i);
    return false;
}

static inline void read_word(hl_event *event, uint64_t *frames, char *word)
{
    char *rest = strchr(word, '=');
    if (!rest) {
        if (!read_name(event, word)) {
            event->object = strtoull(word, &rest, 0);
            assert_string_equal(rest, "");
        }
        return;
    }
    *rest = '\0';
    uint64_t number = strtoull(rest + 1, NULL, 0);
    if (strcmp(word, "at") == 0)
        do
            frames[event->stack.depth++] = strtoull(rest + 1, &rest, 0);
        while (*rest);
    else if (strcmp(word, "value") == 0)
        event->value = number;
    else if (strcmp(word, "extra") == 0)
        event->extra = number;
    else if (strcmp(word, "peer") == 0)
        event->message.peer = (int32_t)number;
    else if (strcmp(word, "tag") == 0)
        event->message.tag = (int32_t)number;
    else if (strcmp(word, "bytes") == 0)
        event->message.bytes = number;
    else if (strcmp(word, "call") == 0)
        event->text = rest + 1;
    else
        fail_msg("no field %s", word);
}

static inline hl_event read_event(char *line, uint64_t *frames)
{
    hl_event event = {.stack.frames = frames};
    event.time = strtoull(strtok_r(line, " ", &line), NULL, 10);
    event.thread = strtoul(strtok_r(NULL, " ", &line), NULL, 10);
    const char *kind = strtok_r(NULL, " ", &line);
    while (strcmp(hl_event_kind_name(event.kind), kind) != 0)
        assert_true(++event.kind < HL_EVENT_KINDS);
    for (char *word; (word = strtok_r(NULL, " ", &line));)
        read_word(&event, frames, word);
    return event;
}

/* The process ends with its last event. Times are in units of `unit` nanoseconds. */
static inline const char *write_events(const char *name, hl_process process, uint64_t unit,
                                       const char *text)
{
    hl_error err;
    hl_event_writer *writer;
    const char *path = scratch_path(name);
    process.host = "here";
    assert_ok(
        hl_event_writer_create(&writer, path, &(hl_origin){"x86-64", "test"}, &process, &err));
    char *copy = strdup(text), *rest = copy;
    for (char *line; (line = strtok_r(rest, "\n", &rest));) {
        uint64_t frames[HL_MAX_STACK];
        hl_event event = read_event(line, frames);
        process.end = event.time *= unit;
        if (event.kind == HL_EVENT_SAMPLE) {
            event.value *= unit;
            event.extra *= unit;
        }
        assert_ok(hl_event_writer_add(writer, &event, &err));
    }
    assert_ok(hl_event_writer_finish(writer, &process, (hl_ending){HL_ENDED_EXIT}, &err));
    hl_event_writer_free(writer);
    free(copy);
    return path;
}

static inline hl_thread_run *load_run(const char *const *paths)
{
    hl_error err;
    hl_thread_run *run;
    assert_ok(hl_thread_run_load(&run, paths, NULL, HL_KEEP_ALL, &err));
    return run;
}

static inline hl_thread_run *run_of(const char *text)
{
    return load_run((const char *[]){write_events("run.hle", (hl_process){0}, 1, text), NULL});
}

static inline const char *where(const hl_thread_run *run, uint32_t site)
{
    return hl_run_site_numbered(run, site)->where;
}

#endif
