/* The ring and the threads' buffers lie in one mapping, which the collector can read after a crash.
 */
#include "traces/recorder/qemu/sender.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "common/array.h"
#include "traces/recorder/qemu/guest.h"
#include "traces/recorder/qemu/socket_thread.h"

typedef struct connection {
    int socket; /* -1 if there is no collector; the memory is then private */
    uint32_t stream;
    hl_threaded_ring *memory;
} connection;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *collector;
static connection own, for_child;
static bool connected;
static unsigned current, outstanding; /* buffers: the one being filled, and those not yet emptied */
static uint32_t filled;               /* words of the current one */
static uint32_t running;              /* the thread whose words came last */
static uint32_t edges_defined;
static HL_ARRAY(hl_thread_buffer *) buffers; /* all that were ever used */

void hl_sender_lock(void)
{
    pthread_mutex_lock(&lock);
}

void hl_sender_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

bool hl_sender_is_connected(void)
{
    return connected;
}

/* Returns the descriptor of the memory, or -1. */
static int receive_reply(int socket, hl_connect_reply *reply)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct msghdr message = {
        .msg_iov = &(struct iovec){reply, sizeof *reply},
        .msg_iovlen = 1,
        .msg_control = control,
        .msg_controllen = sizeof control,
    };
    int fd = -1;
    if (TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC)) == sizeof *reply &&
        message.msg_controllen >= CMSG_LEN(sizeof fd))
        memcpy(&fd, CMSG_DATA((struct cmsghdr *)control), sizeof fd);
    return fd;
}

static void *map_memory(int fd)
{
    int flags = MAP_NORESERVE | (fd >= 0 ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS);
    if (fd >= 0 && ftruncate(fd, sizeof(hl_threaded_ring)) != 0)
        return NULL;
    void *memory = mmap(NULL, sizeof(hl_threaded_ring), PROT_READ | PROT_WRITE, flags, fd, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static connection connect_to_collector(uint32_t parent)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path + 1, collector, sizeof address.sun_path - 2);
    socklen_t size = (socklen_t)(sizeof address.sun_family + 1 + strlen(address.sun_path + 1));
    hl_connect_request request = {parent};
    hl_connect_reply reply = {0};

    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool asked = fd >= 0 &&
                 TEMP_FAILURE_RETRY(connect(fd, (struct sockaddr *)&address, size)) == 0 &&
                 send(fd, &request, sizeof request, MSG_NOSIGNAL) == sizeof request;
    int memory = asked ? receive_reply(fd, &reply) : -1;
    connection opened = {fd, reply.stream, memory >= 0 ? map_memory(memory) : NULL};
    if (memory >= 0)
        close(memory);
    if (opened.memory)
        return opened;
    if (fd >= 0)
        close(fd);
    return (connection){.socket = -1};
}

static void adopt(connection opened)
{
    own = opened;
    if (!own.memory)
        own.memory = hl_guest_allocated(map_memory(-1));
    connected = own.socket >= 0 && hl_socket_thread_start(own.socket);
    current = outstanding = filled = running = 0;
    buffers.count = 0;
}

bool hl_sender_open(const char *socket_name)
{
    collector = socket_name;
    adopt(connect_to_collector(0));
    return connected;
}

static void read_replies(int socket, void *most)
{
    while (connected && outstanding > *(unsigned *)most) {
        char replies[HL_RING_BUFFERS];
        ssize_t count = TEMP_FAILURE_RETRY(read(socket, replies, outstanding));
        connected = count > 0;
        outstanding -= connected ? (unsigned)count : 0;
    }
}

static void wait_until_outstanding(unsigned most)
{
    if (connected && outstanding > most)
        hl_socket_thread_run(read_replies, &most);
}

static void hand_over(void)
{
    filled = 0;
    if (!connected)
        return;
    hl_socket_thread_notify();
    outstanding++;
    current = (current + 1) % HL_RING_BUFFERS;
    wait_until_outstanding(HL_RING_BUFFERS - 1);
}

void hl_sender_flush(void)
{
    hand_over();
    wait_until_outstanding(0);
}

static uint32_t *reserve(size_t words)
{
    if (filled + words > HL_BUFFER_WORDS)
        hand_over();
    return own.memory->ring.buffers[current] + filled;
}

static void publish(size_t words)
{
    filled += (uint32_t)words;
    if (connected)
        __atomic_store_n(&own.memory->ring.lengths[current], filled, __ATOMIC_RELEASE);
}

void hl_sender_send(hl_message_type type, const void *head, size_t head_size, const void *tail,
                    size_t tail_size)
{
    size_t size = head_size + tail_size, words = 1 + (size + 3) / 4;
    uint32_t *at = reserve(words);
    *at = hl_message_head(type, (uint32_t)size);
    memcpy(at + 1, head, head_size);
    if (tail_size)
        memcpy((char *)(at + 1) + head_size, tail, tail_size);
    publish(words);
}

void hl_sender_send_short(hl_message_type type, uint32_t thread, uint64_t pc, uint64_t value)
{
    hl_short_message message = {thread, pc, value};
    hl_sender_send(type, &message, sizeof message, NULL, 0);
}

/* The collector would run out of memory long before the numbers do. */
uint32_t hl_sender_define(hl_edge edge)
{
    hl_sender_send(HL_MSG_EDGE, &edge, sizeof edge, NULL, 0);
    return edges_defined++ % HL_MAX_EDGES << 1;
}

/* Threads beyond the shared buffers get private ones, whose last words a crash would lose. */
static hl_thread_buffer *find_free_buffer(void)
{
    for (size_t i = 0; i < buffers.count; i++)
        if (!buffers.items[i]->thread)
            return buffers.items[i];
    hl_thread_buffer *buffer = buffers.count < HL_THREAD_BUFFERS
                                   ? &own.memory->threads[buffers.count]
                                   : hl_guest_allocated(calloc(1, sizeof *buffer));
    buffer->used = true;
    return hl_guest_allocated(hl_array_push(&buffers, buffer) ? buffer : NULL);
}

hl_thread_buffer *hl_sender_add_buffer(uint32_t thread)
{
    hl_thread_buffer *buffer = find_free_buffer();
    buffer->thread = thread;
    return buffer;
}

static void send_words(hl_thread_buffer *buffer)
{
    uint32_t length = __atomic_load_n(&buffer->length, __ATOMIC_ACQUIRE);
    if (length <= buffer->sent)
        return;
    if (running != buffer->thread)
        hl_sender_send_short(HL_MSG_RUN, buffer->thread, 0, 0);
    running = buffer->thread;
    size_t words = length - buffer->sent;
    memcpy(reserve(words), buffer->words + buffer->sent, words * sizeof(uint32_t));
    buffer->sent = length; /* first: killed between the two, we lose words but repeat none */
    publish(words);
}

void hl_sender_empty(hl_thread_buffer *buffer)
{
    send_words(buffer);
    buffer->length = 0;
    __atomic_store_n(&buffer->sent, 0, __ATOMIC_RELEASE);
}

void hl_sender_remove_buffer(hl_thread_buffer *buffer)
{
    hl_sender_empty(buffer);
    buffer->thread = 0;
}

void hl_sender_catch_up(void)
{
    for (size_t i = 0; i < buffers.count; i++)
        send_words(buffers.items[i]);
}

void hl_sender_before_fork(void)
{
    hl_sender_catch_up();
    hl_sender_flush();
    for_child = connected ? connect_to_collector(own.stream) : (connection){.socket = -1};
    if (for_child.socket < 0)
        hl_sender_send_short(HL_MSG_LOST_CHILD, 0, 0, 0);
}

void hl_sender_after_fork(bool in_child)
{
    if (in_child) {
        munmap(own.memory, sizeof *own.memory);
        adopt(for_child);
    } else if (for_child.socket >= 0) {
        int cause = errno; /* of a fork that failed */
        munmap(for_child.memory, sizeof *for_child.memory);
        close(for_child.socket);
        errno = cause;
    }
}
