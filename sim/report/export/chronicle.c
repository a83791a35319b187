/* Keeps a chronicle's terms, and weaves each lane's spans and marks into one sequence. */
#include "sim/report/export/chronicle.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "sim/report/values.h"

enum {
    MAX_DEPTH = 250 /* Perfetto drops a slice that lies too deep, and then misplaces its end */
};

/* The terms' texts are the keys of `term_numbers`. */
static bool add_term(hl_chronicle *c, const char *text)
{
    json_object_set_new(c->term_numbers, text, hl_json_count(c->terms.count));
    const char *kept = json_object_iter_key(json_object_iter_at(c->term_numbers, text));
    return hl_array_push(&c->terms, (hl_term){.text = kept});
}

uint32_t hl_chronicle_term(hl_chronicle *c, const char *text, hl_term_role role)
{
    if (!c->term_numbers) {
        c->term_numbers = json_object();
        c->out_of_memory |= !add_term(c, "");
    }
    json_t *mended = hl_json_text(text ? text : "");
    const char *key = json_string_value(mended);
    c->out_of_memory |= !key || (!json_object_get(c->term_numbers, key) && !add_term(c, key));
    uint32_t number = 0;
    if (!c->out_of_memory) {
        number = (uint32_t)json_integer_value(json_object_get(c->term_numbers, key));
        if (role != HL_TERM_TEXT)
            c->terms.items[number].role = role;
    }
    json_decref(mended);
    return number;
}

uint32_t hl_chronicle_format(hl_chronicle *c, hl_term_role role, const char *format, ...)
{
    char text[sizeof(hl_error)];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    return hl_chronicle_term(c, text, role);
}

void hl_chronicle_note(hl_chronicle *c, const char *lead, const char *text)
{
    uint32_t note = hl_chronicle_format(c, HL_TERM_TEXT, "%s: %s", lead, text);
    c->out_of_memory |= !hl_array_push(&c->notes, note);
}

const char *hl_program_name(const hl_meta *meta, const char *otherwise)
{
    const char *const *command = meta->origin.command;
    return basename(command && *command ? *command : otherwise);
}

static int outermost_first(const void *left, const void *right)
{
    const hl_span *a = left, *b = right;
    if (a->start != b->start)
        return hl_compare(a->start, b->start);
    return a->end != b->end ? hl_compare(b->end, a->end) : hl_compare(b->serial, a->serial);
}

static int earliest_first(const void *left, const void *right)
{
    const hl_moment *a = left, *b = right;
    if (a->time != b->time)
        return hl_compare(a->time, b->time);
    return a->pair != b->pair ? hl_compare(a->pair, b->pair) : hl_compare(a->kind, b->kind);
}

hl_status hl_chronicle_finish(hl_chronicle *c, hl_error *err)
{
    for (size_t i = 0; i < c->lanes.count; i++) {
        hl_lane *lane = &c->lanes.items[i];
        if (lane->spans.count)
            qsort(lane->spans.items, lane->spans.count, sizeof(hl_span), outermost_first);
        if (lane->marks.count)
            qsort(lane->marks.items, lane->marks.count, sizeof(hl_moment), earliest_first);
    }
    return c->out_of_memory ? hl_fail_memory(err) : HL_OK;
}

typedef struct walk {
    const hl_lane *lane;
    hl_moment_taker *take;
    void *taker;
    size_t next_mark;
    HL_ARRAY(hl_span) open;
} walk;

static hl_status give_marks(walk *w, uint64_t time, bool inclusive, hl_error *err)
{
    for (; w->next_mark < w->lane->marks.count; w->next_mark++) {
        const hl_moment *mark = &w->lane->marks.items[w->next_mark];
        if (mark->time > time || (mark->time == time && !inclusive))
            break;
        HL_TRY(w->take(w->taker, mark, err));
    }
    return HL_OK;
}

/* A mark at either edge of a span falls inside it, as a send does in its MPI call. */
static hl_status leave_until(walk *w, uint64_t time, hl_error *err)
{
    while (w->open.count && w->open.items[w->open.count - 1].end <= time) {
        hl_span span = w->open.items[--w->open.count];
        HL_TRY(give_marks(w, span.end, true, err));
        HL_TRY(w->take(w->taker, &(hl_moment){span.end, HL_MOMENT_LEAVE, .name = span.name}, err));
    }
    return HL_OK;
}

static hl_status enter(walk *w, hl_span span, hl_error *err)
{
    HL_TRY(leave_until(w, span.start, err));
    if (w->open.count == MAX_DEPTH)
        return HL_OK;
    HL_TRY(give_marks(w, span.start, false, err));
    if (w->open.count && span.end > w->open.items[w->open.count - 1].end)
        span.end = w->open.items[w->open.count - 1].end;
    if (!hl_array_push(&w->open, span))
        return hl_fail_memory(err);
    return w->take(
        w->taker, &(hl_moment){span.start, HL_MOMENT_ENTER, .name = span.name, .place = span.place},
        err);
}

hl_status hl_lane_walk(const hl_lane *lane, hl_moment_taker *take, void *taker, hl_error *err)
{
    walk w = {.lane = lane, .take = take, .taker = taker};
    hl_status status = HL_OK;
    for (size_t i = 0; status == HL_OK && i < lane->spans.count; i++)
        status = enter(&w, lane->spans.items[i], err);
    if (status == HL_OK)
        status = leave_until(&w, UINT64_MAX, err);
    free(w.open.items);
    return status == HL_OK ? give_marks(&w, UINT64_MAX, true, err) : status;
}

void hl_chronicle_free(hl_chronicle *c)
{
    for (size_t i = 0; i < c->lanes.count; i++) {
        free(c->lanes.items[i].spans.items);
        free(c->lanes.items[i].marks.items);
    }
    free(c->lanes.items);
    free(c->terms.items);
    json_decref(c->term_numbers);
    free(c->processes.items);
    free(c->notes.items);
    *c = (hl_chronicle){0};
}
