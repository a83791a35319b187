/*
 * Cuts a trace into rounds: copies of its batches, which stay put while the reader goes on. So one
 * thread can decode the next round while others work on this one.
 */
#ifndef HL_SIM_ENGINE_READ_AHEAD_H
#define HL_SIM_ENGINE_READ_AHEAD_H

#include "models/score/scores.h"
#include "traces/format/reader.h"
#include "traces/format/segment.h"

/* Zeroed, it is empty. */
typedef struct hl_batch_buffer {
    HL_ARRAY(hl_batch) batches; /* all with one dictionary */
    uint64_t
        boundary; /* the end of the warm-up or of an interval, if it comes right after; else 0 */
    bool is_last;

    hl_segment store;
    uint64_t dictionary;
} hl_batch_buffer;

typedef struct hl_read_ahead {
    hl_reader *reader;
    hl_batch rest;     /* of the reader's latest */
    uint64_t clock;    /* instructions handed out; kept only while a mark lies ahead */
    uint64_t boundary; /* the next; 0 if there is none */
    uint64_t interval;
} hl_read_ahead;

hl_read_ahead hl_read_ahead_start(hl_reader *reader, const hl_scoring *scoring);

/* Replaces the round's contents. A run belongs before a mark if it ends at or before it. */
hl_status hl_read_ahead_fill(hl_read_ahead *ahead, hl_batch_buffer *buffer, hl_error *err);

void hl_batch_buffer_free(hl_batch_buffer *buffer);

#endif
