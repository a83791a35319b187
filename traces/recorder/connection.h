/* The collector's end of protocol.h: the socket and ring of one recorded process. */
#ifndef HL_TRACES_RECORDER_CONNECTION_H
#define HL_TRACES_RECORDER_CONNECTION_H

#include "common/socket.h"
#include "traces/recorder/protocol.h"
#include "traces/recorder/stream.h"

typedef struct hl_connection {
    int socket, memory;
    hl_ring *ring;
    unsigned next;     /* the buffer to read next */
    uint32_t taken;    /* its words that have been read already */
    bool hung_up;      /* the process has closed its end, and writes no more */
    uint32_t number;   /* from 1, in order of connecting */
    hl_stream *stream; /* NULL until its request has been read */
} hl_connection;

/* Accepts a process. HL_END if it has gone again, or is a stranger. */
hl_status hl_connection_accept(hl_connection *connection, int listener, hl_error *err);

/* Reads the first message, once the socket is readable. HL_END if the process has gone. */
hl_status hl_connection_read_request(hl_connection *connection, hl_connect_request *request);

/* Once the socket is readable, gives the stream the full buffers. HL_END if it has closed. */
hl_status hl_connection_read_buffers(hl_connection *connection, hl_error *err);

/* Gives the stream what has been written so far to the buffer that is being filled. */
hl_status hl_connection_read_early(hl_connection *connection, hl_error *err);

/* Makes the ring and sends it. Set `number` and `stream` first. HL_END if the process has gone. */
hl_status hl_connection_reply(hl_connection *connection, hl_error *err);

/* Gives the stream what the ring still holds, the partly filled buffer too. Call it once, last. */
hl_status hl_connection_read_rest(hl_connection *connection, hl_error *err);

/* Copies Valgrind's own messages to `text` as a string, cut to fit. */
void hl_connection_read_log(const hl_connection *connection, char *text, size_t size);

/* Frees the stream too. A process that is still there runs on unrecorded. */
void hl_connection_close(hl_connection *connection);

#endif
