/*
 * The string table, and the walk that merges a lane's spans and events into one sequence. The walk
 * keeps a stack of open spans. Spans main 0-9 and f 2-5, with a send at 5, give:
 *
 *     0 enter main, 2 enter f, 5 send, 5 leave f, 9 leave main
 */
#include "sim/report/export/timeline.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "sim/report/values.h"

enum {
    MAX_DEPTH = 250 /* Perfetto drops a slice that lies too deep, and then misplaces its end */
};

/* The strings' texts are the keys of `string_ids`. */
static bool add_string(hl_timeline *timeline, const char *text)
{
    json_object_set_new(timeline->string_ids, text, hl_json_count(timeline->strings.count));
    const char *kept = json_object_iter_key(json_object_iter_at(timeline->string_ids, text));
    return hl_array_push(&timeline->strings, (hl_timeline_string){.text = kept});
}

uint32_t hl_timeline_intern(hl_timeline *timeline, const char *text, hl_timeline_role role)
{
    if (!timeline->string_ids) {
        timeline->string_ids = json_object();
        timeline->out_of_memory |= !add_string(timeline, "");
    }
    json_t *valid = hl_json_text(text ? text : "");
    const char *key = json_string_value(valid);
    timeline->out_of_memory |=
        !key || (!json_object_get(timeline->string_ids, key) && !add_string(timeline, key));
    uint32_t number = 0;
    if (!timeline->out_of_memory) {
        number = (uint32_t)json_integer_value(json_object_get(timeline->string_ids, key));
        if (role != HL_ROLE_TEXT)
            timeline->strings.items[number].role = role;
    }
    json_decref(valid);
    return number;
}

uint32_t hl_timeline_intern_format(hl_timeline *timeline, hl_timeline_role role, const char *format,
                                   ...)
{
    char text[sizeof(hl_error)];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    return hl_timeline_intern(timeline, text, role);
}

void hl_timeline_note(hl_timeline *timeline, const char *lead, const char *text)
{
    uint32_t note = hl_timeline_intern_format(timeline, HL_ROLE_TEXT, "%s: %s", lead, text);
    timeline->out_of_memory |= !hl_array_push(&timeline->notes, note);
}

const char *hl_program_name(const hl_meta *meta, const char *otherwise)
{
    const char *const *command = meta->origin.command;
    return basename(command && *command ? *command : otherwise);
}

static int outermost_first(const void *left, const void *right)
{
    const hl_timeline_span *a = left, *b = right;
    if (a->start != b->start)
        return hl_compare(a->start, b->start);
    return a->end != b->end ? hl_compare(b->end, a->end) : hl_compare(b->serial, a->serial);
}

static int earliest_first(const void *left, const void *right)
{
    const hl_timeline_event *a = left, *b = right;
    if (a->time != b->time)
        return hl_compare(a->time, b->time);
    return a->pair != b->pair ? hl_compare(a->pair, b->pair) : hl_compare(a->kind, b->kind);
}

hl_status hl_timeline_finish(hl_timeline *timeline, hl_error *err)
{
    for (size_t i = 0; i < timeline->lanes.count; i++) {
        hl_timeline_lane *lane = &timeline->lanes.items[i];
        if (lane->spans.count)
            qsort(lane->spans.items, lane->spans.count, sizeof(hl_timeline_span), outermost_first);
        if (lane->events.count)
            qsort(lane->events.items, lane->events.count, sizeof(hl_timeline_event),
                  earliest_first);
    }
    return timeline->out_of_memory ? hl_fail_memory(err) : HL_OK;
}

typedef struct walk {
    const hl_timeline_lane *lane;
    hl_timeline_event_taker *take;
    void *taker;
    size_t next_event;
    HL_ARRAY(hl_timeline_span) open;
} walk;

static hl_status emit_events(walk *w, uint64_t time, bool inclusive, hl_error *err)
{
    for (; w->next_event < w->lane->events.count; w->next_event++) {
        const hl_timeline_event *event = &w->lane->events.items[w->next_event];
        if (event->time > time || (event->time == time && !inclusive))
            break;
        HL_TRY(w->take(w->taker, event, err));
    }
    return HL_OK;
}

/* An event at either edge of a span falls inside it, as a send does in its MPI call. */
static hl_status leave_until(walk *w, uint64_t time, hl_error *err)
{
    while (w->open.count && w->open.items[w->open.count - 1].end <= time) {
        hl_timeline_span span = w->open.items[--w->open.count];
        HL_TRY(emit_events(w, span.end, true, err));
        HL_TRY(w->take(w->taker,
                       &(hl_timeline_event){span.end, HL_TIMELINE_LEAVE, .name = span.name}, err));
    }
    return HL_OK;
}

static hl_status enter(walk *w, hl_timeline_span span, hl_error *err)
{
    HL_TRY(leave_until(w, span.start, err));
    if (w->open.count == MAX_DEPTH)
        return HL_OK;
    HL_TRY(emit_events(w, span.start, false, err));
    if (w->open.count && span.end > w->open.items[w->open.count - 1].end)
        span.end = w->open.items[w->open.count - 1].end;
    if (!hl_array_push(&w->open, span))
        return hl_fail_memory(err);
    return w->take(
        w->taker,
        &(hl_timeline_event){span.start, HL_TIMELINE_ENTER, .name = span.name, .place = span.place},
        err);
}

hl_status hl_timeline_lane_walk(const hl_timeline_lane *lane, hl_timeline_event_taker *take,
                                void *taker, hl_error *err)
{
    walk w = {.lane = lane, .take = take, .taker = taker};
    hl_status status = HL_OK;
    for (size_t i = 0; status == HL_OK && i < lane->spans.count; i++)
        status = enter(&w, lane->spans.items[i], err);
    if (status == HL_OK)
        status = leave_until(&w, UINT64_MAX, err);
    free(w.open.items);
    return status == HL_OK ? emit_events(&w, UINT64_MAX, true, err) : status;
}

void hl_timeline_free(hl_timeline *timeline)
{
    for (size_t i = 0; i < timeline->lanes.count; i++) {
        free(timeline->lanes.items[i].spans.items);
        free(timeline->lanes.items[i].events.items);
    }
    free(timeline->lanes.items);
    free(timeline->strings.items);
    json_decref(timeline->string_ids);
    free(timeline->processes.items);
    free(timeline->notes.items);
    *timeline = (hl_timeline){0};
}
