/* The socket carries only notices; branches pass through memory that both sides map. */
#include "traces/recorder/connection.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

hl_status hl_connection_accept(hl_connection *connection, int listener, hl_error *err)
{
    *connection = (hl_connection){.socket = -1, .memory = -1};
    return hl_socket_accept(&connection->socket, listener, err);
}

hl_status hl_connection_read_request(hl_connection *connection, hl_connect_request *request)
{
    return recv(connection->socket, request, sizeof *request, 0) == sizeof *request ? HL_OK
                                                                                    : HL_END;
}

hl_status hl_connection_reply(hl_connection *connection, hl_error *err)
{
    connection->memory = memfd_create("hotloop", MFD_CLOEXEC);
    if (connection->memory < 0 || ftruncate(connection->memory, sizeof(hl_ring)) != 0 ||
        lseek(connection->memory, 0, SEEK_END) < 0)
        return hl_fail_errno(err, "cannot make the trace buffers");
    void *ring =
        mmap(NULL, sizeof(hl_ring), PROT_READ | PROT_WRITE, MAP_SHARED, connection->memory, 0);
    if (ring == MAP_FAILED)
        return hl_fail_errno(err, "cannot map the trace buffers");
    connection->ring = ring;

    hl_connect_reply reply = {connection->number};
    return hl_socket_send(connection->socket, &reply, sizeof reply, connection->memory) ? HL_OK
                                                                                        : HL_END;
}

static hl_status read_up_to(hl_connection *connection, uint32_t length, hl_error *err)
{
    uint32_t from = connection->taken;
    if (length < from || length > HL_BUFFER_WORDS)
        return hl_fail(err, HL_STREAM_CORRUPTED);
    connection->taken = length;
    return hl_stream_take(connection->stream, connection->ring->buffers[connection->next] + from,
                          length - from, err);
}

hl_status hl_connection_read_early(hl_connection *connection, hl_error *err)
{
    uint32_t *length = &connection->ring->lengths[connection->next];
    return read_up_to(connection, __atomic_load_n(length, __ATOMIC_ACQUIRE), err);
}

static hl_status read_buffer(hl_connection *connection, hl_error *err)
{
    uint32_t *length = &connection->ring->lengths[connection->next];
    HL_TRY(read_up_to(connection, __atomic_exchange_n(length, 0, __ATOMIC_ACQUIRE), err));
    connection->next = (connection->next + 1) % HL_RING_BUFFERS;
    connection->taken = 0;
    return HL_OK;
}

/* A reply that cannot be sent is no matter: the next read will find the socket closed. */
hl_status hl_connection_read_buffers(hl_connection *connection, hl_error *err)
{
    char notices[HL_RING_BUFFERS];
    ssize_t count = recv(connection->socket, notices, sizeof notices, 0);
    for (ssize_t i = 0; i < count; i++) {
        HL_TRY(read_buffer(connection, err));
        send(connection->socket, "", 1, MSG_NOSIGNAL);
    }
    connection->hung_up = count <= 0;
    return connection->hung_up ? HL_END : HL_OK;
}

static hl_status read_thread_buffers(hl_connection *connection, hl_error *err)
{
    hl_thread_buffer buffer;
    for (size_t i = 0; i < HL_THREAD_BUFFERS; i++) {
        off_t at = (off_t)(offsetof(hl_threaded_ring, threads) + i * sizeof buffer);
        if (pread(connection->memory, &buffer, sizeof buffer, at) != sizeof buffer || !buffer.used)
            break;
        HL_TRY(hl_stream_take_unsent(connection->stream, &buffer, err));
    }
    return HL_OK;
}

/*
 * A process that still runs may add to a buffer after it was read, so reading stops at one that is
 * not full. One that has ended may have filled buffers whose notices it never sent.
 */
hl_status hl_connection_read_rest(hl_connection *connection, hl_error *err)
{
    char notices[HL_RING_BUFFERS];
    ssize_t full = connection->hung_up
                       ? HL_RING_BUFFERS - 1
                       : recv(connection->socket, notices, sizeof notices, MSG_DONTWAIT);
    if (!connection->ring)
        return HL_OK;
    for (ssize_t i = 0; i < full; i++)
        HL_TRY(read_buffer(connection, err));
    HL_TRY(read_buffer(connection, err));
    bool has_buffers = hl_stream_process(connection->stream)->recorder != HL_BY_VALGRIND;
    return connection->hung_up && has_buffers ? read_thread_buffers(connection, err) : HL_OK;
}

void hl_connection_read_log(const hl_connection *connection, char *text, size_t size)
{
    ssize_t length = pread(connection->memory, text, size - 1, sizeof(hl_ring));
    text[length > 0 ? length : 0] = '\0';
}

void hl_connection_close(hl_connection *connection)
{
    hl_stream_free(connection->stream);
    if (connection->ring)
        munmap(connection->ring, sizeof(hl_ring));
    if (connection->memory >= 0)
        close(connection->memory);
    close(connection->socket);
    *connection = (hl_connection){.socket = -1, .memory = -1};
}
