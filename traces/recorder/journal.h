/* Puts one process's thread events into its trace, timed by how much of the trace is written. */
#ifndef HL_TRACES_RECORDER_JOURNAL_H
#define HL_TRACES_RECORDER_JOURNAL_H

#include "traces/events/encoder.h"
#include "traces/format/writer.h"

/* Zeroed, it is empty. */
typedef struct hl_journal {
    hl_event_encoder *encoder;
    hl_process process; /* the caller fills in what it knows */
} hl_journal;

hl_status hl_journal_add(hl_journal *journal, hl_writer *writer, hl_event event, hl_error *err);

/* Comes just before the writer is finished. */
hl_status hl_journal_finish(hl_journal *journal, hl_writer *writer, hl_error *err);

/* Forgets the events that are not yet written, and frees them. */
void hl_journal_clear(hl_journal *journal);

#endif
