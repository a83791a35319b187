/* Decodes a trace's next segment on a thread of its own, while the reader hands out the last. */
#ifndef HL_TRACES_FORMAT_READ_AHEAD_H
#define HL_TRACES_FORMAT_READ_AHEAD_H

#include <pthread.h>

#include "traces/format/contents.h"

/* Zeroed, it is idle. */
typedef struct hl_read_ahead {
    hl_contents *contents; /* NULL while it is idle. Until then nobody else may read from it. */
    size_t number;
    pthread_t thread;
    hl_segment segment;
    hl_status status;
} hl_read_ahead;

/* Starts on that segment, unless it is too short to be worth a thread. It must be idle. */
void hl_read_ahead_start(hl_read_ahead *ahead, hl_contents *contents, size_t number);

/* Does as hl_contents_read, but exchanges the segment for its own if that is the one. Leaves it
 * idle. */
hl_status hl_read_ahead_take(hl_read_ahead *ahead, hl_contents *contents, size_t number,
                             hl_segment *segment, hl_error *err);

/* Waits until it is idle. hl_segment_free(&ahead->segment) then releases it. */
void hl_read_ahead_stop(hl_read_ahead *ahead);

#endif
