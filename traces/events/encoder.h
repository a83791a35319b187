/*
 * Packs events into the contents of HL_CHUNK_EVENTS chunks, for event files and traces alike. A
 * trace that has such chunks also needs an HL_CHUNK_PROCESS, if only one just before its ending.
 */
#ifndef HL_TRACES_EVENTS_ENCODER_H
#define HL_TRACES_EVENTS_ENCODER_H

#include "traces/events/process.h"

#define HL_CHUNK_EVENTS "evts"

typedef struct hl_event_encoder hl_event_encoder;

/* Makes an encoder for times on this clock. The caller frees it. */
hl_status hl_event_encoder_create(hl_event_encoder **out, hl_event_clock clock, hl_error *err);

/* Copies the event. Times and positions must not decrease; nanoseconds need no position. */
hl_status hl_event_encoder_add(hl_event_encoder *encoder, const hl_event *event, hl_error *err);

/* Once this is true, take a chunk before adding more. */
bool hl_event_encoder_is_full(const hl_event_encoder *encoder);

/*
 * Gives the parts to pass to hl_chunk_write, valid until the next call, and starts afresh. Returns
 * how many there are: 0 if no event was added.
 */
size_t hl_event_encoder_take(hl_event_encoder *encoder, const hl_bytes **parts);

void hl_event_encoder_free(hl_event_encoder *encoder); /* accepts NULL */

#endif
