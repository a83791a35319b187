/* The socket carries only notices; branches pass through memory that both sides map. */
#include "traces/recorder/link.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

hl_status hl_link_accept(hl_link *link, int listener, hl_error *err)
{
    *link = (hl_link){.socket = -1, .memory = -1};
    return hl_socket_accept(&link->socket, listener, err);
}

hl_status hl_link_read_hello(hl_link *link, hl_hello *hello)
{
    return recv(link->socket, hello, sizeof *hello, 0) == sizeof *hello ? HL_OK : HL_END;
}

hl_status hl_link_welcome(hl_link *link, hl_error *err)
{
    link->memory = memfd_create("hotloop", MFD_CLOEXEC);
    if (link->memory < 0 || ftruncate(link->memory, sizeof(hl_ring)) != 0 ||
        lseek(link->memory, 0, SEEK_END) < 0)
        return hl_fail_errno(err, "cannot make the trace buffers");
    void *ring = mmap(NULL, sizeof(hl_ring), PROT_READ | PROT_WRITE, MAP_SHARED, link->memory, 0);
    if (ring == MAP_FAILED)
        return hl_fail_errno(err, "cannot map the trace buffers");
    link->ring = ring;

    hl_welcome welcome = {link->number};
    return hl_socket_send(link->socket, &welcome, sizeof welcome, link->memory) ? HL_OK : HL_END;
}

static hl_status read_buffer(hl_link *link, hl_error *err)
{
    unsigned buffer = link->next;
    link->next = (buffer + 1) % HL_RING_BUFFERS;
    uint32_t length = __atomic_exchange_n(&link->ring->lengths[buffer], 0, __ATOMIC_ACQUIRE);
    return hl_stream_take(link->stream, link->ring->buffers[buffer], length, err);
}

/* A reply that cannot be sent is no matter: the next read will find the socket closed. */
hl_status hl_link_read_buffers(hl_link *link, hl_error *err)
{
    char notices[HL_RING_BUFFERS];
    ssize_t count = recv(link->socket, notices, sizeof notices, 0);
    for (ssize_t i = 0; i < count; i++) {
        HL_TRY(read_buffer(link, err));
        send(link->socket, "", 1, MSG_NOSIGNAL);
    }
    return count > 0 ? HL_OK : HL_END;
}

hl_status hl_link_read_rest(hl_link *link, hl_error *err)
{
    /* A process that still runs may add to a buffer after it was read: stop at one that is not
     * full. */
    char notices[HL_RING_BUFFERS];
    ssize_t full = recv(link->socket, notices, sizeof notices, MSG_DONTWAIT);
    for (ssize_t i = 0; i < full; i++)
        HL_TRY(read_buffer(link, err));
    return link->ring ? read_buffer(link, err) : HL_OK;
}

void hl_link_read_log(const hl_link *link, char *text, size_t size)
{
    ssize_t length = pread(link->memory, text, size - 1, sizeof(hl_ring));
    text[length > 0 ? length : 0] = '\0';
}

void hl_link_close(hl_link *link)
{
    hl_stream_free(link->stream);
    if (link->ring)
        munmap(link->ring, sizeof(hl_ring));
    if (link->memory >= 0)
        close(link->memory);
    close(link->socket);
    *link = (hl_link){.socket = -1, .memory = -1};
}
