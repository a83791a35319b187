/*
 * Sends events to the collector (protocol.h). A thread whose ring is full waits rather than lose
 * one. System calls are made directly, since the C library's would be cancellation points.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include "traces/events/process.h"
#include "traces/interpose/library/emit.h"
#include "traces/interpose/library/real.h"
#include "traces/interpose/protocol.h"

enum {
    NAP_NS = 100000,
    NAPS_PER_CHECK = 2000
};

static struct sockaddr_un address = {.sun_family = AF_UNIX};
static socklen_t address_size;
static hl_board *board;
static uint32_t capacity;
static atomic_bool abandoned; /* the collector has gone */

static __thread struct {
    hl_event_ring *ring;
    uint8_t *bytes;
    uint64_t written;
    uint64_t room_until; /* `written` may grow this far without a look at the collector's line */
    uint64_t latest;     /* the time of its last event */
} own;

/* Returns the descriptor that came with the answer, or -1. */
static int await_answer(long line)
{
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message = {
        .msg_iov = &(struct iovec){&byte, 1},
        .msg_iovlen = 1,
        .msg_control = control,
        .msg_controllen = sizeof control,
    };
    long got;
    while ((got = REAL(syscall)(SYS_recvmsg, line, &message, MSG_CMSG_CLOEXEC)) < 0 &&
           errno == EINTR)
        continue;
    int fd = -1;
    if (got > 0 && CMSG_FIRSTHDR(&message))
        memcpy(&fd, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof fd);
    return fd;
}

/* Returns once the collector has acted on it. */
static int call_collector(const hl_call *call)
{
    long line = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (line < 0)
        return -1;
    long result;
    while ((result = REAL(syscall)(SYS_connect, line, &address, address_size)) < 0 &&
           errno == EINTR)
        continue;
    if (result < 0 && errno == ECONNREFUSED)
        abandoned = true;
    if (result == 0)
        result = REAL(syscall)(SYS_sendto, line, call, sizeof *call, MSG_NOSIGNAL, NULL, 0);
    int fd = result > 0 ? await_answer(line) : -1;
    REAL(syscall)(SYS_close, line);
    return fd;
}

/* Rings stay inaccessible until they are taken, or mlockall would fill them all. */
static hl_board *map_board(int fd)
{
    uint32_t affordable = hl_board_affordable_rings();
    size_t size = hl_board_offset(affordable);
    hl_board *mapped = mmap(NULL, size, PROT_NONE, MAP_SHARED | MAP_NORESERVE, fd, 0);
    REAL(syscall)(SYS_close, fd);
    if (mapped == MAP_FAILED || madvise(mapped, size, MADV_DONTFORK) != 0 ||
        mprotect(mapped, sizeof *mapped, PROT_READ | PROT_WRITE) != 0)
        return NULL;
    madvise(mapped, size, MADV_DONTDUMP);
    capacity = mapped->capacity < affordable ? mapped->capacity : affordable;
    return mapped;
}

bool hl_emit_open_process(bool forked)
{
    const char *name = getenv(HL_COLLECTOR_VARIABLE);
    if (!address_size && name && strlen(name) < sizeof address.sun_path - 1) {
        stpcpy(address.sun_path + 1, name);
        address_size = (socklen_t)(sizeof address.sun_family + 1 + strlen(name));
    }
    hl_call hello = {.kind = forked ? HL_CALL_FORKED : HL_CALL_HELLO};
    int fd = address_size ? call_collector(&hello) : -1;
    board = fd >= 0 ? map_board(fd) : NULL;
    return board != NULL;
}

static void nap(unsigned *naps)
{
    REAL(syscall)(SYS_nanosleep, &(struct timespec){.tv_nsec = NAP_NS}, NULL);
    if (++*naps % NAPS_PER_CHECK == 0)
        call_collector(&(hl_call){.kind = HL_CALL_STILL_THERE});
}

/* Returns `capacity` if every ring has a live thread. */
static uint32_t take_ring(void)
{
    for (unsigned naps = 0; !abandoned; nap(&naps)) {
        bool some_left = false;
        for (uint32_t i = 0; i < capacity; i++) {
            uint32_t state = board->rings[i].state;
            if (state == HL_RING_FREE &&
                atomic_compare_exchange_strong(&board->rings[i].state, &state, HL_RING_TAKEN))
                return i;
            some_left |= state == HL_RING_LEFT;
        }
        if (!some_left)
            break;
    }
    return capacity;
}

bool hl_emit_open_thread(uint32_t number)
{
    uint32_t index = take_ring();
    uint8_t *bytes = (uint8_t *)board + hl_board_offset(index);
    if (index == capacity || mprotect(bytes, HL_EVENT_RING_STRIDE, PROT_READ | PROT_WRITE) != 0)
        return false;
    own = (__typeof__(own)){.ring = &board->rings[index], .bytes = bytes, .latest = 1};
    own.ring->thread = number;
    own.ring->task = gettid();
    for (uint32_t used = board->used; used <= index;)
        atomic_compare_exchange_weak(&board->used, &used, index + 1);
    return true;
}

void hl_emit_close_thread(void)
{
    own.ring->state = HL_RING_LEFT;
}

static bool wait_for_room(size_t size)
{
    for (unsigned naps = 0; !abandoned; nap(&naps)) {
        own.room_until = own.ring->read + HL_EVENT_RING_SIZE;
        if (own.written + size <= own.room_until)
            return true;
    }
    return false;
}

static void fill_record(uint8_t *at, const hl_record_head *head, const hl_event *event)
{
    at = mempcpy(at, head, sizeof *head);
    if (head->has_details)
        at = mempcpy(at, &(hl_record_details){event->value, event->extra, event->message},
                     sizeof(hl_record_details));
    for (uint32_t i = 0; i < head->depth; i++)
        at = mempcpy(at, &event->stack.frames[i], sizeof(uint64_t));
    if (head->text_size)
        *(char *)mempcpy(at, event->text, head->text_size - 1U) = '\0';
}

void hl_emit(const hl_event *event)
{
    hl_record_head head = {
        .object = event->object,
        .kind = event->kind,
        .type = event->type,
        .depth = (uint8_t)event->stack.depth,
        .has_details = event->value || event->extra || event->kind >= HL_EVENT_SEND,
        .flags = event->flags,
        .text_size = event->text ? (uint16_t)(strnlen(event->text, HL_MAX_EVENT_TEXT) + 1) : 0,
    };
    size_t size = hl_record_size(&head);
    if (own.written + size > own.room_until && !wait_for_room(size))
        return;
    atomic_store_explicit(&own.ring->noting, own.latest, memory_order_release);
    head.time = own.latest = hl_emit_time();
    fill_record(own.bytes + own.written % HL_EVENT_RING_SIZE, &head, event);
    own.written += size;
    atomic_store_explicit(&own.ring->written, own.written, memory_order_release);
    atomic_store_explicit(&own.ring->noting, 0, memory_order_release);
}

void hl_emit_sample(void)
{
    char text[96] = {0};
    long fd = REAL(syscall)(SYS_openat, AT_FDCWD, "/proc/thread-self/schedstat", O_CLOEXEC);
    if (fd >= 0) {
        REAL(syscall)(SYS_read, fd, text, sizeof text - 1);
        REAL(syscall)(SYS_close, fd);
    }
    hl_emit(&(hl_event){
        .kind = HL_EVENT_SAMPLE,
        .value = hl_clock_read(CLOCK_THREAD_CPUTIME_ID), /* the file's figure is a tick behind */
        .extra = strtoull(text + strcspn(text, " "), NULL, 10),
    });
}

void hl_emit_new_code(void)
{
    call_collector(&(hl_call){.kind = HL_CALL_NEW_CODE});
}

void hl_emit_blind_spot(uint32_t bit)
{
    board->blind_spots |= bit;
}

void hl_emit_rank(uint32_t rank, uint32_t ranks)
{
    board->rank = rank;
    board->ranks = ranks;
}

void hl_emit_exit(int status)
{
    board->exit_status = (uint8_t)status;
    board->exit_time = hl_emit_time();
}

void hl_emit_launch(pid_t process, const char *program, uint64_t time)
{
    hl_call call = {program ? HL_CALL_LAUNCH : HL_CALL_NO_LAUNCH, process, time, ""};
    if (program)
        memcpy(call.program, program, strnlen(program, sizeof call.program - 1));
    call_collector(&call);
}

uint64_t hl_emit_time(void)
{
    return hl_clock_read(CLOCK_MONOTONIC);
}
