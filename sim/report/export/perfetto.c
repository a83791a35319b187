/*
 * Perfetto's own format: a Protocol Buffers message of packets, each a track's description or an
 * event on a track. Its numbers and nested messages are encoded just as a trace file's are.
 */
#include <stdlib.h>

#include "sim/report/export/export.h"

/* Fields, by their message in protos/perfetto/trace/perfetto_trace.proto. */
enum {
    TRACE_PACKET = 1,

    PACKET_TIMESTAMP = 8,
    PACKET_SEQUENCE = 10,
    PACKET_EVENT = 11,
    PACKET_INTERNED = 12,
    PACKET_FLAGS = 13,
    PACKET_TRACK = 60,

    INTERNED_EVENT_NAME = 2,
    NAME_ID = 1,
    NAME_TEXT = 2,

    TRACK_UUID = 1,
    TRACK_NAME = 2,
    TRACK_PROCESS = 3,
    TRACK_THREAD = 4,
    TRACK_PARENT = 5,

    PROCESS_PID = 1,
    PROCESS_NAME = 6,
    PROCESS_LABEL = 8,

    THREAD_PID = 1,
    THREAD_TID = 2,
    THREAD_NAME = 5,

    EVENT_ANNOTATION = 4,
    EVENT_TYPE = 9,
    EVENT_NAME_ID = 10,
    EVENT_TRACK = 11,
    EVENT_FLOW = 47,
    EVENT_FLOW_END = 48,

    ANNOTATION_NUMBER = 3,
    ANNOTATION_TEXT = 6,
    ANNOTATION_NAME = 10,
};

enum {
    WIRE_NUMBER = 0,
    WIRE_FIXED64 = 1,
    WIRE_BLOCK = 2,

    STARTS_INTERNING = 1, /* a packet's flags */
    USES_INTERNED = 2,

    SLICE_BEGIN = 1, /* an event's type */
    SLICE_END = 2,
    INSTANT = 3,
};

/* Slices on one track must nest, and holds need not; so each takes the first track that is free. */
typedef struct hold_track {
    uint64_t uuid;
    uint32_t pair; /* of its open hold; 0 for none */
} hold_track;

typedef struct writer {
    const hl_timeline *timeline;
    FILE *stream;
    uint64_t tracks; /* so far; also the uuid of the latest */
    uint64_t process_track, thread_track;
    uint32_t pid;
    const hl_timeline_lane *lane;
    HL_ARRAY(hold_track) holds;
} writer;

static void put_number(hl_bytes *out, unsigned field, uint64_t value)
{
    hl_bytes_put_number(out, field << 3 | WIRE_NUMBER);
    hl_bytes_put_number(out, value);
}

static void put_fixed64(hl_bytes *out, unsigned field, uint64_t value)
{
    hl_bytes_put_number(out, field << 3 | WIRE_FIXED64);
    for (unsigned shift = 0; shift < 64; shift += 8)
        hl_bytes_put(out, &(uint8_t){(uint8_t)(value >> shift)}, 1);
}

static void put_text(hl_bytes *out, unsigned field, const char *text)
{
    hl_bytes_put_number(out, field << 3 | WIRE_BLOCK);
    hl_bytes_put_string(out, text);
}

/* Frees `message`. */
static void put_message(hl_bytes *out, unsigned field, hl_bytes *message)
{
    hl_bytes_put_record(out, field << 3 | WIRE_BLOCK, message);
}

static const char *text_of(const writer *w, uint32_t string)
{
    return w->timeline->strings.items[string].text;
}

/* Adds `message` to the packet, writes that, and frees both. */
static hl_status write_packet(writer *w, hl_bytes *packet, unsigned field, hl_bytes *message,
                              hl_error *err)
{
    hl_bytes whole = {0};
    put_number(packet, PACKET_SEQUENCE, 1);
    put_message(packet, field, message);
    put_message(&whole, TRACE_PACKET, packet);
    bool failed = whole.failed;
    if (!failed)
        fwrite(whole.data.items, 1, whole.data.count, w->stream);
    hl_bytes_free(&whole);
    return failed ? hl_fail_memory(err) : HL_OK;
}

/* Perfetto's id for a string is ours plus one. */
static hl_status write_names(writer *w, hl_error *err)
{
    hl_bytes packet = {0}, names = {0};
    for (uint32_t i = 0; i < w->timeline->strings.count; i++) {
        hl_bytes name = {0};
        put_number(&name, NAME_ID, i + 1);
        put_text(&name, NAME_TEXT, text_of(w, i));
        put_message(&names, INTERNED_EVENT_NAME, &name);
    }
    put_number(&packet, PACKET_FLAGS, STARTS_INTERNING);
    return write_packet(w, &packet, PACKET_INTERNED, &names, err);
}

static hl_status write_track(writer *w, hl_bytes *track, uint64_t *uuid, hl_error *err)
{
    *uuid = ++w->tracks;
    put_number(track, TRACK_UUID, *uuid);
    return write_packet(w, &(hl_bytes){0}, PACKET_TRACK, track, err);
}

static hl_status write_process(writer *w, uint32_t number, hl_error *err)
{
    hl_bytes track = {0}, process = {0};
    put_number(&process, PROCESS_PID, w->pid);
    put_text(&process, PROCESS_NAME, text_of(w, w->timeline->processes.items[number].name));
    for (size_t i = 0; i < w->timeline->notes.count; i++)
        put_text(&process, PROCESS_LABEL, text_of(w, w->timeline->notes.items[i]));
    put_message(&track, TRACK_PROCESS, &process);
    return write_track(w, &track, &w->process_track, err);
}

static hl_status write_thread(writer *w, uint32_t tid, hl_error *err)
{
    hl_bytes track = {0}, thread = {0};
    put_number(&thread, THREAD_PID, w->pid);
    put_number(&thread, THREAD_TID, tid);
    put_text(&thread, THREAD_NAME, text_of(w, w->lane->name));
    put_message(&track, TRACK_THREAD, &thread);
    return write_track(w, &track, &w->thread_track, err);
}

/* Perfetto shows a thread's tracks of one name as one. */
static hl_status add_hold_track(writer *w, hl_error *err)
{
    hl_bytes track = {0};
    if (!hl_array_push(&w->holds, (hold_track){0}))
        return hl_fail_memory(err);
    put_text(&track, TRACK_NAME, "locks held");
    put_number(&track, TRACK_PARENT, w->thread_track);
    return write_track(w, &track, &w->holds.items[w->holds.count - 1].uuid, err);
}

static hl_status choose_track(writer *w, const hl_timeline_event *event, uint64_t *uuid,
                              hl_error *err)
{
    bool acquires = event->kind == HL_TIMELINE_ACQUIRE;
    *uuid = w->thread_track;
    if (!acquires && event->kind != HL_TIMELINE_RELEASE)
        return HL_OK;
    size_t i = 0;
    while (i < w->holds.count && w->holds.items[i].pair != (acquires ? 0 : event->pair))
        i++;
    if (i == w->holds.count)
        HL_TRY(add_hold_track(w, err));
    w->holds.items[i].pair = acquires ? event->pair : 0;
    *uuid = w->holds.items[i].uuid;
    return HL_OK;
}

/* With the text, or if that is NULL, the number. */
static void annotate(hl_bytes *fields, const char *name, const char *text, uint64_t number)
{
    hl_bytes annotation = {0};
    put_text(&annotation, ANNOTATION_NAME, name);
    if (text)
        put_text(&annotation, ANNOTATION_TEXT, text);
    else
        put_number(&annotation, ANNOTATION_NUMBER, number);
    put_message(fields, EVENT_ANNOTATION, &annotation);
}

static void describe(const writer *w, hl_bytes *fields, const hl_timeline_event *event)
{
    hl_timeline_event_kind kind = event->kind;
    if (kind == HL_TIMELINE_LEAVE || kind == HL_TIMELINE_RELEASE) {
        put_number(fields, EVENT_TYPE, SLICE_END);
        return;
    }
    bool begins = kind == HL_TIMELINE_ENTER || kind == HL_TIMELINE_ACQUIRE;
    put_number(fields, EVENT_TYPE, begins ? SLICE_BEGIN : INSTANT);
    put_number(fields, EVENT_NAME_ID, event->name + 1);
    if (event->place)
        annotate(fields, "at", text_of(w, event->place), 0);
    if (!begins)
        put_fixed64(fields,
                    kind == HL_TIMELINE_SEND || kind == HL_TIMELINE_WAKE ? EVENT_FLOW
                                                                         : EVENT_FLOW_END,
                    event->pair);
    if (kind == HL_TIMELINE_SEND || kind == HL_TIMELINE_RECEIVE) {
        annotate(fields, "bytes", NULL, event->bytes);
        annotate(fields, "tag", NULL, event->order);
    }
}

static hl_status take_event(void *context, const hl_timeline_event *event, hl_error *err)
{
    writer *w = context;
    uint64_t track;
    HL_TRY(choose_track(w, event, &track, err));
    hl_bytes packet = {0}, fields = {0};
    put_number(&fields, EVENT_TRACK, track);
    describe(w, &fields, event);
    put_number(&packet, PACKET_TIMESTAMP, event->time);
    put_number(&packet, PACKET_FLAGS, USES_INTERNED);
    return write_packet(w, &packet, PACKET_EVENT, &fields, err);
}

/*
 * Ids are made up, since hosts may share real ones. As on Linux, a pid is its first thread's tid.
 */
static hl_status write_lane(writer *w, uint32_t number, hl_error *err)
{
    const hl_timeline_lane *before = w->lane;
    w->lane = &w->timeline->lanes.items[number];
    w->holds.count = 0;
    if (!before || before->process != w->lane->process) {
        w->pid = number + 1;
        HL_TRY(write_process(w, w->lane->process, err));
    }
    HL_TRY(write_thread(w, number + 1, err));
    return hl_timeline_lane_walk(w->lane, take_event, w, err);
}

static hl_status write_all(const hl_timeline *timeline, FILE *stream, hl_error *err)
{
    writer w = {.timeline = timeline, .stream = stream};
    hl_status status = write_names(&w, err);
    for (uint32_t i = 0; status == HL_OK && i < timeline->lanes.count; i++)
        status = write_lane(&w, i, err);
    free(w.holds.items);
    return status;
}

const hl_exporter hl_perfetto_exporter = {
    .name = "perfetto",
    .write = write_all,
};
