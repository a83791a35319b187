/* The collector's end of protocol.h: one link for each process. */
#ifndef HL_TRACES_RECORDER_LINK_H
#define HL_TRACES_RECORDER_LINK_H

#include "common/socket.h"
#include "traces/recorder/protocol.h"
#include "traces/recorder/stream.h"

typedef struct hl_link {
    int socket, memory;
    hl_ring *ring;
    unsigned next; /* the buffer to read next */
    uint32_t number;
    hl_stream *stream; /* NULL until it has been welcomed */
} hl_link;

/* HL_END if the caller has gone again, or belongs to another user. */
hl_status hl_link_accept(hl_link *link, int listener, hl_error *err);

/* These two are for a socket that is readable, and give HL_END once the process has closed it. */
hl_status hl_link_read_hello(hl_link *link, hl_hello *hello);
hl_status hl_link_read_buffers(hl_link *link, hl_error *err);

/* Makes the ring and sends it. Set `number` and `stream` first. */
hl_status hl_link_welcome(hl_link *link, hl_error *err);

/* Reads what the ring still holds. */
hl_status hl_link_read_rest(hl_link *link, hl_error *err);

/* Valgrind's messages, cut to fit. */
void hl_link_read_log(const hl_link *link, char *text, size_t size);

/* Frees the stream too. A process that is still there runs on unrecorded. */
void hl_link_close(hl_link *link);

#endif
