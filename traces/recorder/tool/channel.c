/* The socket and the ring, by raw system calls: a Valgrind tool has no C library. */
#include "traces/recorder/tool/channel.h"

enum {
    SOCK_CLOEXEC = 0x80000,
    MSG_NOSIGNAL = 0x4000,
    MSG_CMSG_CLOEXEC = 0x40000000
};

typedef struct connection {
    Int socket, memory; /* socket is -1 when there is no connection */
    uint32_t stream;
} connection;

static const HChar *collector;
static connection own = {.socket = -1}, for_child = {.socket = -1};
static hl_ring *ring;
static uint32_t *cursor, *limit;
static UInt current, outstanding; /* buffers: the one being filled, and those not yet emptied */
static uint32_t discarded[HL_BUFFER_WORDS];

/* The call's result, or -1. */
static Word call(UWord number, Word a, UWord b, UWord c, UWord d)
{
    SysRes result;
    do
        result = VG_(do_syscall)(number, (UWord)a, b, c, d, 0, 0, 0, 0);
    while (sr_isError(result) && sr_Err(result) == VKI_EINTR);
    return sr_isError(result) ? -1 : (Word)sr_Res(result);
}

static Bool send_bytes(Int socket, const void *data, SizeT size)
{
    return call(__NR_sendto, socket, (UWord)data, size, MSG_NOSIGNAL) == (Word)size;
}

static Bool receive_reply(connection *opened)
{
    hl_connect_reply reply = {0};
    struct {
        struct vki_cmsghdr header;
        Int fd;
    } control = {.fd = -1};
    struct vki_iovec data = {&reply, sizeof reply};
    struct vki_msghdr message = {
        .msg_iov = &data,
        .msg_iovlen = 1,
        .msg_control = &control,
        .msg_controllen = sizeof control,
    };
    if (call(__NR_recvmsg, opened->socket, (UWord)&message, MSG_CMSG_CLOEXEC, 0) != sizeof reply ||
        control.fd < 0)
        return False;
    opened->stream = reply.stream;
    opened->memory = control.fd;
    return True;
}

static connection connect_to_collector(uint32_t parent)
{
    struct vki_sockaddr_un address = {.sun_family = VKI_AF_UNIX};
    VG_(strncpy)(address.sun_path + 1, collector, sizeof address.sun_path - 2);
    SizeT size = sizeof address.sun_family + 1 + VG_(strlen)(address.sun_path + 1);
    hl_connect_request request = {parent};

    connection opened = {
        .socket = (Int)call(__NR_socket, VKI_AF_UNIX, VKI_SOCK_STREAM | SOCK_CLOEXEC, 0, 0),
    };
    if (opened.socket >= 0 && call(__NR_connect, opened.socket, (UWord)&address, size, 0) == 0 &&
        send_bytes(opened.socket, &request, sizeof request) && receive_reply(&opened))
        return opened;
    if (opened.socket >= 0)
        VG_(close)(opened.socket);
    VG_(umsg)("hotloop: a new process cannot reach the recorder, and runs unrecorded\n");
    return (connection){.socket = -1};
}

static uint32_t *buffer(void)
{
    return ring ? ring->buffers[current] : discarded;
}

static void start_buffer(void)
{
    cursor = buffer();
    limit = buffer() + HL_BUFFER_WORDS - HL_CHANNEL_SLACK;
}

static void disconnect(void)
{
    if (own.socket >= 0)
        VG_(close)(own.socket);
    if (ring)
        VG_(am_munmap_valgrind)((Addr)ring, VG_PGROUNDUP(sizeof *ring));
    own.socket = -1;
    ring = NULL;
    current = outstanding = 0;
    VG_(clo_trace_children) = False;
    start_buffer();
}

/* Valgrind's log goes to the collector too: the program's standard error is its own. */
static void adopt(connection opened)
{
    disconnect();
    if (opened.socket < 0)
        return;
    SysRes mapped = VG_(am_shared_mmap_file_float_valgrind)(
        VG_PGROUNDUP(sizeof *ring), VKI_PROT_READ | VKI_PROT_WRITE, opened.memory, 0);
    if (VG_(log_output_sink).fd > 2)
        VG_(close)(VG_(log_output_sink).fd);
    VG_(log_output_sink).fd = VG_(safe_fd)(opened.memory);
    tl_assert2(!sr_isError(mapped), "no memory for the trace buffers");
    own = opened;
    own.socket = VG_(safe_fd)(opened.socket);
    ring = (hl_ring *)sr_Res(mapped);
    VG_(clo_trace_children) = True;
    start_buffer();
}

void hl_channel_open(const HChar *socket_name)
{
    collector = socket_name;
    adopt(connect_to_collector(0));
}

static void wait_until_outstanding(UInt most)
{
    while (outstanding > most) {
        HChar replies[HL_RING_BUFFERS];
        Word count = call(__NR_read, own.socket, (UWord)replies, outstanding, 0);
        if (count > 0)
            outstanding -= (UInt)count;
        else
            disconnect();
    }
}

static void store_length(void)
{
    if (ring)
        __atomic_store_n(&ring->lengths[current], (uint32_t)(cursor - buffer()), __ATOMIC_RELEASE);
}

static void hand_over(void)
{
    store_length();
    if (ring && send_bytes(own.socket, "", 1)) {
        outstanding++;
        current = (current + 1) % HL_RING_BUFFERS;
        wait_until_outstanding(HL_RING_BUFFERS - 1);
        start_buffer();
    } else {
        disconnect();
    }
}

void hl_channel_publish(void)
{
    if (cursor >= limit)
        hand_over();
    else
        store_length();
}

void hl_channel_store_cursor(ThreadId id)
{
    VG_(set_shadow_regs_area)(id, 1, HL_CHANNEL_CURSOR_AT, sizeof(HWord), (const UChar *)&cursor);
    VG_(set_shadow_regs_area)(id, 1, HL_CHANNEL_LIMIT_AT, sizeof(HWord), (const UChar *)&limit);
}

void hl_channel_load_cursor(ThreadId id)
{
    VG_(get_shadow_regs_area)(id, (UChar *)&cursor, 1, HL_CHANNEL_CURSOR_AT, sizeof(HWord));
    hl_channel_publish();
}

void hl_channel_flush(void)
{
    hand_over();
    wait_until_outstanding(0);
}

void hl_channel_send(hl_message_type type, const void *head, SizeT head_size, const void *tail,
                     SizeT tail_size)
{
    SizeT size = head_size + tail_size;
    SizeT words = 1 + (size + 3) / 4;
    if (cursor + words >= limit)
        hand_over();
    tl_assert(cursor + words < limit);
    *cursor = HL_MESSAGE_BIT | (uint32_t)type << HL_MESSAGE_TYPE_SHIFT | (uint32_t)size;
    VG_(memcpy)(cursor + 1, head, head_size);
    VG_(memcpy)((HChar *)(cursor + 1) + head_size, tail, tail_size);
    cursor += words;
}

void hl_channel_send_short(hl_message_type type, UInt thread, Addr pc, UWord value)
{
    hl_short_message message = {thread, pc, value};
    hl_channel_send(type, &message, sizeof message, NULL, 0);
    store_length();
}

static void abandon_child(void)
{
    if (for_child.socket >= 0) {
        VG_(close)(for_child.socket);
        VG_(close)(for_child.memory);
    }
    for_child.socket = -1;
}

void hl_channel_before_fork(void)
{
    hl_channel_flush();
    if (!ring)
        return;
    for_child = connect_to_collector(own.stream);
    if (for_child.socket < 0)
        hl_channel_send_short(HL_MSG_LOST_CHILD, 0, 0, 0);
}

void hl_channel_after_fork(Bool in_child)
{
    if (in_child) {
        adopt(for_child);
        for_child.socket = -1;
    }
    abandon_child();
}
