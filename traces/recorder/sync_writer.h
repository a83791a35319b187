/*
 * Writes the thread events of `record --sync` into a process's trace. An event's time is the number
 * of instructions in the trace so far.
 */
#ifndef HL_TRACES_RECORDER_SYNC_WRITER_H
#define HL_TRACES_RECORDER_SYNC_WRITER_H

#include "traces/events/encoder.h"
#include "traces/format/writer.h"

/* Zeroed, it is empty. */
typedef struct hl_sync_writer {
    hl_event_encoder *encoder;
    hl_process process; /* the caller fills in what it knows */
} hl_sync_writer;

/* Times an event and buffers it. A full buffer goes to `writer` as a chunk. */
hl_status hl_sync_writer_add(hl_sync_writer *sync_writer, hl_writer *writer, hl_event event,
                             hl_error *err);

/* Writes the remaining events and `process`. Call it just before finishing `writer`. */
hl_status hl_sync_writer_finish(hl_sync_writer *sync_writer, hl_writer *writer, hl_error *err);

/* Forgets the events that are not yet written, and frees them. */
void hl_sync_writer_clear(hl_sync_writer *sync_writer);

#endif
