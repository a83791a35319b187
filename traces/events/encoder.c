/* Times hardly compress, while the other fields repeat, so the two go into separate parts. */
#include "traces/events/encoder.h"

#include <stdlib.h>
#include <string.h>

#include "traces/events/blobs.h"
#include "traces/events/layout.h"
#include "traces/format/batch.h"

enum {
    PART_TABLES,
    PART_BODIES,
    PART_TIMES,
    PARTS,

    FULL = 1 << 15,                          /* events */
    MAX_PACKED = 10 * (HL_EVENT_FIELDS + 4), /* bytes of one event's body */
};

struct hl_event_encoder {
    bool has_positions;
    hl_blobs stacks, texts;
    hl_bytes parts[PARTS];
    size_t count;
    uint64_t time, position; /* of the latest event, in this chunk or an earlier one */
};

hl_status hl_event_encoder_create(hl_event_encoder **out, hl_event_clock clock, hl_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return hl_fail_memory(err);
    (*out)->has_positions = clock == HL_CLOCK_INSTRUCTIONS;
    return HL_OK;
}

static uint8_t *pack(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at = (uint8_t)value;
    return at + 1;
}

static void put_body(hl_bytes *out, const hl_event *event, uint32_t stack, uint32_t text)
{
    const uint64_t fields[HL_EVENT_FIELDS] = {
        [HL_EVENT_FIELD_STACK] = stack,
        [HL_EVENT_FIELD_OBJECT] = event->object,
        [HL_EVENT_FIELD_VALUE] = event->value,
        [HL_EVENT_FIELD_FLAGS] = event->flags,
        [HL_EVENT_FIELD_EXTRA] = event->extra,
        [HL_EVENT_FIELD_TEXT] = text,
        [HL_EVENT_FIELD_PEER] = (uint32_t)event->message.peer,
        [HL_EVENT_FIELD_TAG] = (uint32_t)event->message.tag,
        [HL_EVENT_FIELD_COMMUNICATOR] = event->message.communicator,
        [HL_EVENT_FIELD_BYTES] = event->message.bytes,
    };
    unsigned mask = 0;
    for (unsigned i = 0; i < HL_EVENT_FIELDS; i++)
        mask |= (unsigned)(fields[i] != 0) << i;
    uint8_t body[MAX_PACKED];
    uint8_t *at = pack(pack(pack(pack(body, event->kind), event->type), event->thread), mask);
    for (; mask; mask &= mask - 1)
        at = pack(at, fields[__builtin_ctz(mask)]);
    hl_bytes_put(out, body, (size_t)(at - body));
}

static void put_time(hl_event_encoder *encoder, const hl_event *event)
{
    hl_bytes *out = &encoder->parts[PART_TIMES];
    hl_bytes_put_number(out, event->time - (encoder->count ? encoder->time : 0));
    encoder->time = event->time;
    if (encoder->has_positions) {
        hl_bytes_put_number(out, event->position - (encoder->count ? encoder->position : 0));
        encoder->position = event->position;
    }
}

static bool can_store(const hl_event_encoder *encoder, const hl_event *event)
{
    uint64_t position = encoder->has_positions ? event->position : 0;
    return event->time >= encoder->time && event->time <= HL_MAX_EVENT_TIME &&
           position >= encoder->position && position <= HL_MAX_EVENT_TIME && event->thread &&
           event->thread <= HL_MAX_THREAD && event->stack.depth <= HL_MAX_STACK &&
           encoder->count < HL_MAX_CHUNK_EVENTS;
}

hl_status hl_event_encoder_add(hl_event_encoder *encoder, const hl_event *event, hl_error *err)
{
    if (!can_store(encoder, event))
        return hl_fail(err, "an event is out of order or out of range");
    if (!encoder->count)
        encoder->parts[PART_BODIES].data.count = encoder->parts[PART_TIMES].data.count = 0;
    hl_stack stack = event->stack;
    uint32_t text;
    size_t length = event->text ? strnlen(event->text, HL_MAX_EVENT_TEXT) : 0;
    if (!hl_blobs_keep_stack(&encoder->stacks, &stack) ||
        !hl_blobs_number(&encoder->texts, event->text, length, &text))
        return hl_fail_memory(err);
    put_body(&encoder->parts[PART_BODIES], event, stack.number, text);
    put_time(encoder, event);
    encoder->count++;
    return HL_OK;
}

bool hl_event_encoder_is_full(const hl_event_encoder *encoder)
{
    return encoder->count >= FULL;
}

size_t hl_event_encoder_take(hl_event_encoder *encoder, const hl_bytes **parts)
{
    *parts = encoder->parts;
    if (!encoder->count)
        return 0;
    hl_bytes *out = &encoder->parts[PART_TABLES];
    out->data.count = 0;
    hl_bytes_put_number(out, encoder->has_positions);
    hl_bytes_put_number(out, encoder->stacks.all.count);
    for (uint32_t number = 1; number <= encoder->stacks.all.count; number++)
        hl_stack_put(out, hl_blobs_stack(&encoder->stacks, number));
    hl_bytes_put_number(out, encoder->texts.all.count);
    for (size_t i = 0; i < encoder->texts.all.count; i++)
        hl_bytes_put_block(out, encoder->texts.all.items[i].data, encoder->texts.all.items[i].size);
    hl_bytes_put_number(out, encoder->count);
    hl_bytes_put_number(out, encoder->parts[PART_BODIES].data.count);

    hl_blobs_free(&encoder->stacks);
    hl_blobs_free(&encoder->texts);
    encoder->count = 0;
    return PARTS;
}

void hl_event_encoder_free(hl_event_encoder *encoder)
{
    if (!encoder)
        return;
    hl_blobs_free(&encoder->stacks);
    hl_blobs_free(&encoder->texts);
    for (size_t i = 0; i < PARTS; i++)
        hl_bytes_free(&encoder->parts[i]);
    free(encoder);
}
