/* A chunk numbers its own stacks and texts. Here they get the numbers of the whole file. */
#include "traces/events/decoder.h"

#include <stdlib.h>
#include <string.h>

#include "traces/events/layout.h"
#include "traces/format/batch.h"

/* These two are false when memory runs out. Item 0 of each table stands for none. */
static bool read_stacks(hl_event_decoder *decoder, hl_cursor *in)
{
    decoder->chunk_stacks.count = 0;
    uint32_t count = hl_cursor_at_most(in, HL_MAX_CHUNK_EVENTS);
    if (!hl_array_extend(&decoder->chunk_stacks, (size_t)count + 1))
        return false;
    for (uint32_t i = 1; i <= count && !in->failed; i++) {
        uint64_t frames[HL_MAX_STACK];
        hl_stack stack = hl_stack_read(in, frames);
        if (!hl_blobs_keep_stack(&decoder->stacks, &stack))
            return false;
        decoder->chunk_stacks.items[i] = stack;
    }
    return true;
}

static bool read_texts(hl_event_decoder *decoder, hl_cursor *in)
{
    decoder->chunk_texts.count = 0;
    uint32_t count = hl_cursor_at_most(in, HL_MAX_CHUNK_EVENTS);
    if (!hl_array_extend(&decoder->chunk_texts, (size_t)count + 1))
        return false;
    for (uint32_t i = 1; i <= count && !in->failed; i++) {
        char text[HL_MAX_EVENT_TEXT + 1] = {0};
        hl_cursor block = hl_cursor_block(in);
        size_t size = hl_cursor_left(&block);
        memcpy(text, block.at, size < HL_MAX_EVENT_TEXT ? size : HL_MAX_EVENT_TEXT);
        uint32_t number;
        if (!hl_blobs_number(&decoder->texts, text, strlen(text) + 1, &number))
            return false;
        decoder->chunk_texts.items[i] = decoder->texts.all.items[number - 1].data;
    }
    return true;
}

/* False for an event that is malformed, or of a later version. */
static bool read_body(const hl_event_decoder *decoder, hl_cursor *in, hl_event *event)
{
    uint64_t kind = hl_cursor_number(in);
    uint64_t type = hl_cursor_number(in);
    uint32_t thread = hl_cursor_at_most(in, HL_MAX_THREAD);
    uint64_t fields[HL_EVENT_FIELDS + 1] = {0}; /* the last takes those of later versions */
    for (uint64_t mask = hl_cursor_number(in); mask; mask &= mask - 1) {
        int field = __builtin_ctzll(mask);
        fields[field < HL_EVENT_FIELDS ? field : HL_EVENT_FIELDS] = hl_cursor_number(in);
    }
    if (!thread || fields[HL_EVENT_FIELD_STACK] >= decoder->chunk_stacks.count ||
        fields[HL_EVENT_FIELD_TEXT] >= decoder->chunk_texts.count)
        hl_cursor_fail(in);
    if (in->failed || kind >= HL_EVENT_KINDS || type >= HL_OBJECT_TYPES)
        return false;
    *event = (hl_event){
        .thread = thread,
        .kind = (uint8_t)kind,
        .type = (uint8_t)type,
        .flags = (uint16_t)fields[HL_EVENT_FIELD_FLAGS],
        .object = fields[HL_EVENT_FIELD_OBJECT],
        .value = fields[HL_EVENT_FIELD_VALUE],
        .extra = fields[HL_EVENT_FIELD_EXTRA],
        .message = {(int32_t)fields[HL_EVENT_FIELD_PEER], (int32_t)fields[HL_EVENT_FIELD_TAG],
                    fields[HL_EVENT_FIELD_COMMUNICATOR], fields[HL_EVENT_FIELD_BYTES]},
        .stack = decoder->chunk_stacks.items[fields[HL_EVENT_FIELD_STACK]],
        .text = decoder->chunk_texts.items[fields[HL_EVENT_FIELD_TEXT]],
    };
    return true;
}

static uint64_t read_later(hl_cursor *in, uint64_t time)
{
    uint64_t step = hl_cursor_number(in);
    if (step <= HL_MAX_EVENT_TIME - time)
        return time + step;
    hl_cursor_fail(in);
    return time;
}

hl_status hl_event_decode(hl_event_decoder *decoder, hl_cursor contents, hl_error *err)
{
    decoder->events.count = 0;
    bool has_positions = hl_cursor_at_most(&contents, 1);
    if (!read_stacks(decoder, &contents) || !read_texts(decoder, &contents))
        return hl_fail_memory(err);
    uint32_t count = hl_cursor_at_most(&contents, HL_MAX_CHUNK_EVENTS);
    hl_cursor bodies = hl_cursor_block(&contents);
    uint64_t time = 0;
    uint64_t position = 0;
    for (uint32_t i = 0; i < count && !bodies.failed && !contents.failed; i++) {
        time = read_later(&contents, time);
        position = has_positions ? read_later(&contents, position) : time;
        hl_event event;
        if (!read_body(decoder, &bodies, &event))
            continue;
        event.time = time;
        event.position = position;
        if (!hl_array_push(&decoder->events, event))
            return hl_fail_memory(err);
    }
    if (bodies.failed || contents.failed || hl_cursor_left(&bodies))
        return hl_fail(err, "malformed events");
    return HL_OK;
}

void hl_event_decoder_free(hl_event_decoder *decoder)
{
    hl_blobs_free(&decoder->stacks);
    hl_blobs_free(&decoder->texts);
    free(decoder->events.items);
    free(decoder->chunk_stacks.items);
    free((void *)decoder->chunk_texts.items);
    *decoder = (hl_event_decoder){0};
}
