/* Streams one process's events, from an event file or from a trace. One thread per reader. */
#ifndef HL_TRACES_EVENTS_READER_H
#define HL_TRACES_EVENTS_READER_H

#include "traces/events/process.h"
#include "traces/format/meta.h"

typedef struct hl_event_reader hl_event_reader;

typedef struct hl_event_batch {
    const hl_event *events;
    size_t count;
} hl_event_batch;

typedef enum hl_event_source {
    HL_EVENTS_NONE,     /* a trace made without --sync, another kind of file, or none */
    HL_EVENTS_IN_FILE,  /* an event file, though perhaps a damaged one */
    HL_EVENTS_IN_TRACE, /* a trace made with --sync */
} hl_event_source;

/* Looks into a file to tell whether it holds events. */
hl_event_source hl_event_source_of(const char *path);

/*
 * The caller closes the reader. On failure *out is NULL and err says why: "a.hle: byte 96: damaged
 * chunk header".
 */
hl_status hl_event_reader_open(hl_event_reader **out, const char *path, hl_error *err);

/*
 * Fills batch, which stays valid until the next call; its events' stacks and texts live as long as
 * the reader. Threads are 1 to HL_MAX_THREAD and times never decrease, but nothing else that
 * event.h says of their order can be relied on in a file from elsewhere. HL_END follows the last.
 */
hl_status hl_event_reader_next(hl_event_reader *reader, hl_event_batch *batch, hl_error *err);

/* Makes the first batch the next. Stacks keep their numbers. */
void hl_event_reader_rewind(hl_event_reader *reader);

/* These three are whole once the reader is open, and live as long as it does. */
const hl_meta *hl_event_reader_meta(const hl_event_reader *reader); /* command, modules, ending */
const hl_process *hl_event_reader_process(const hl_event_reader *reader);
const char *hl_event_reader_flaw(const hl_event_reader *reader); /* NULL, or why it is incomplete */

void hl_event_reader_close(hl_event_reader *reader); /* accepts NULL */

#endif
