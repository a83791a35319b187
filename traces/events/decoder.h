/* Unpacks the contents of HL_CHUNK_EVENTS chunks. Zeroed, it is ready. */
#ifndef HL_TRACES_EVENTS_DECODER_H
#define HL_TRACES_EVENTS_DECODER_H

#include "common/error.h"
#include "traces/events/blobs.h"
#include "traces/format/bytes.h"

typedef struct hl_event_decoder {
    hl_blobs stacks, texts;    /* of every chunk so far */
    HL_ARRAY(hl_event) events; /* of the latest, without those that only a later hotloop knows */
    HL_ARRAY(hl_stack) chunk_stacks;
    HL_ARRAY(const char *) chunk_texts;
} hl_event_decoder;

/*
 * Replaces the decoder's `events` with those of a chunk. Their stacks and texts live as long as the
 * decoder.
 */
hl_status hl_event_decode(hl_event_decoder *decoder, hl_cursor contents, hl_error *err);

/* Frees the events, stacks and texts. */
void hl_event_decoder_free(hl_event_decoder *decoder);

#endif
