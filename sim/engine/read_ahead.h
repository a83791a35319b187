/*
 * Copies a trace's batches into buffers, which stay valid while the reader goes on. So one thread
 * can decode into one buffer while others work on another.
 *
 * A boundary is the end of the warm-up or of an interval. A buffer never spans one, so that the
 * tables can be scored exactly there.
 */
#ifndef HL_SIM_ENGINE_READ_AHEAD_H
#define HL_SIM_ENGINE_READ_AHEAD_H

#include "models/score/scores.h"
#include "traces/format/reader.h"
#include "traces/format/segment.h"

/* Zeroed, it is empty. */
typedef struct hl_batch_buffer {
    HL_ARRAY(hl_batch) batches; /* all with one dictionary */
    uint64_t boundary;          /* the one that comes right after these batches; else 0 */
    bool is_last;               /* the trace ends here */

    hl_segment store; /* what the batches point into */
    uint64_t dictionary;
} hl_batch_buffer;

typedef struct hl_read_ahead {
    hl_reader *reader;
    hl_batch rest;     /* what is left of the reader's latest batch */
    uint64_t clock;    /* instructions handed out; kept only while a boundary lies ahead */
    uint64_t boundary; /* the next; 0 if there is none */
    uint64_t interval;
} hl_read_ahead;

/* Borrows a freshly opened reader. The result holds nothing that needs freeing. */
hl_read_ahead hl_read_ahead_start(hl_reader *reader, const hl_scoring *scoring);

/*
 * Replaces the buffer's contents with the next part of the trace. A run comes before a boundary if
 * it ends at or before it. Fails if the reader does, or memory runs out.
 */
hl_status hl_read_ahead_fill(hl_read_ahead *ahead, hl_batch_buffer *buffer, hl_error *err);

/* Makes it hold nothing, as at the start of a pass. It keeps its memory. */
static inline void hl_batch_buffer_empty(hl_batch_buffer *buffer)
{
    buffer->batches.count = buffer->boundary = 0;
    buffer->is_last = false;
}

/* Frees what it holds, but not the struct itself. */
void hl_batch_buffer_free(hl_batch_buffer *buffer);

#endif
