/* What the writers and the readers of events agree on. See docs/event-format.md. */
#ifndef HL_TRACES_EVENTS_LAYOUT_H
#define HL_TRACES_EVENTS_LAYOUT_H

#include "traces/events/event.h"
#include "traces/format/bytes.h"

/* Keeps sums, and the signed integers of JSON and SQL, safe. */
#define HL_MAX_EVENT_TIME ((uint64_t)1 << 62)

enum {
    HL_MAX_CHUNK_EVENTS = 1 << 18
};

/* An event stores a mask of these, and a number for each that is not zero. */
enum {
    HL_EVENT_FIELD_STACK,
    HL_EVENT_FIELD_OBJECT,
    HL_EVENT_FIELD_VALUE,
    HL_EVENT_FIELD_FLAGS,
    HL_EVENT_FIELD_EXTRA,
    HL_EVENT_FIELD_TEXT,
    HL_EVENT_FIELD_PEER,
    HL_EVENT_FIELD_TAG,
    HL_EVENT_FIELD_COMMUNICATOR,
    HL_EVENT_FIELD_BYTES,
    HL_EVENT_FIELDS
};

/* Appends the depth, and each frame as its distance from the one before. */
static inline void hl_stack_put(hl_bytes *out, hl_stack stack)
{
    hl_bytes_put_number(out, stack.depth);
    for (uint32_t i = 0; i < stack.depth; i++)
        hl_bytes_put_difference(out, stack.frames[i], i ? stack.frames[i - 1] : 0);
}

/*
 * Reads that back into `frames`, to which the result points. Frames past HL_MAX_STACK are dropped,
 * so that a later version may store more.
 */
static inline hl_stack hl_stack_read(hl_cursor *in, uint64_t frames[HL_MAX_STACK])
{
    uint32_t depth = hl_cursor_at_most(in, hl_cursor_left(in));
    uint64_t frame = 0;
    for (uint32_t i = 0; i < depth; i++) {
        frame = hl_cursor_difference(in, frame);
        if (i < HL_MAX_STACK)
            frames[i] = frame;
    }
    return (hl_stack){.frames = frames, .depth = depth < HL_MAX_STACK ? depth : HL_MAX_STACK};
}

#endif
