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
    SLEEP_NS = 100000,
    SLEEPS_PER_PING = 2000
};

static struct sockaddr_un address = {.sun_family = AF_UNIX};
static socklen_t address_size;
static hl_shared_area *area;
static uint32_t capacity;
static atomic_bool collector_gone;

static __thread struct {
    hl_event_ring *ring;
    uint8_t *bytes;
    uint64_t written;
    uint64_t room_until; /* `written` may grow this far before `read` must be loaded again */
    uint64_t latest;     /* the time of its last event */
} own;

/* Returns the descriptor that came with the answer, or -1. */
static int await_answer(long connection)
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
    while ((got = REAL(syscall)(SYS_recvmsg, connection, &message, MSG_CMSG_CLOEXEC)) < 0 &&
           errno == EINTR)
        continue;
    int fd = -1;
    if (got > 0 && CMSG_FIRSTHDR(&message))
        memcpy(&fd, CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof fd);
    return fd;
}

/* Returns once the collector has acted on it. */
static int send_notice(const hl_notice *notice)
{
    long connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0)
        return -1;
    long result;
    while ((result = REAL(syscall)(SYS_connect, connection, &address, address_size)) < 0 &&
           errno == EINTR)
        continue;
    if (result < 0 && errno == ECONNREFUSED)
        collector_gone = true;
    if (result == 0)
        result =
            REAL(syscall)(SYS_sendto, connection, notice, sizeof *notice, MSG_NOSIGNAL, NULL, 0);
    int fd = result > 0 ? await_answer(connection) : -1;
    REAL(syscall)(SYS_close, connection);
    return fd;
}

/* Rings stay inaccessible until they are taken, or mlockall would fill them all. */
static hl_shared_area *map_shared_area(int fd)
{
    uint32_t affordable = hl_shared_area_affordable_rings();
    size_t size = hl_shared_area_offset(affordable);
    hl_shared_area *mapped = mmap(NULL, size, PROT_NONE, MAP_SHARED | MAP_NORESERVE, fd, 0);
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
    hl_notice notice = {.kind = forked ? HL_NOTICE_FORKED : HL_NOTICE_LOADED};
    int fd = address_size ? send_notice(&notice) : -1;
    area = fd >= 0 ? map_shared_area(fd) : NULL;
    return area != NULL;
}

static void sleep_briefly(unsigned *sleeps)
{
    REAL(syscall)(SYS_nanosleep, &(struct timespec){.tv_nsec = SLEEP_NS}, NULL);
    if (++*sleeps % SLEEPS_PER_PING == 0)
        send_notice(&(hl_notice){.kind = HL_NOTICE_PING});
}

/* Returns `capacity` if every ring has a live thread. */
static uint32_t take_ring(void)
{
    for (unsigned sleeps = 0; !collector_gone; sleep_briefly(&sleeps)) {
        bool some_released = false;
        for (uint32_t i = 0; i < capacity; i++) {
            uint32_t state = area->rings[i].state;
            if (state == HL_RING_FREE &&
                atomic_compare_exchange_strong(&area->rings[i].state, &state, HL_RING_TAKEN))
                return i;
            some_released |= state == HL_RING_RELEASED;
        }
        if (!some_released)
            break;
    }
    return capacity;
}

bool hl_emit_open_thread(uint32_t number)
{
    uint32_t index = take_ring();
    uint8_t *bytes = (uint8_t *)area + hl_shared_area_offset(index);
    if (index == capacity || mprotect(bytes, HL_EVENT_RING_STRIDE, PROT_READ | PROT_WRITE) != 0)
        return false;
    own = (__typeof__(own)){.ring = &area->rings[index], .bytes = bytes, .latest = 1};
    own.ring->thread = number;
    own.ring->task = gettid();
    for (uint32_t used = area->used; used <= index;)
        atomic_compare_exchange_weak(&area->used, &used, index + 1);
    return true;
}

void hl_emit_close_thread(void)
{
    own.ring->state = HL_RING_RELEASED;
}

static bool wait_for_room(size_t size)
{
    for (unsigned sleeps = 0; !collector_gone; sleep_briefly(&sleeps)) {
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
    atomic_store_explicit(&own.ring->pending_since, own.latest, memory_order_release);
    head.time = own.latest = hl_emit_time();
    fill_record(own.bytes + own.written % HL_EVENT_RING_SIZE, &head, event);
    own.written += size;
    atomic_store_explicit(&own.ring->written, own.written, memory_order_release);
    atomic_store_explicit(&own.ring->pending_since, 0, memory_order_release);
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
    send_notice(&(hl_notice){.kind = HL_NOTICE_NEW_CODE});
}

void hl_emit_blind_spot(uint32_t bit)
{
    area->blind_spots |= bit;
}

void hl_emit_rank(uint32_t rank, uint32_t ranks)
{
    area->rank = rank;
    area->ranks = ranks;
}

void hl_emit_exit(int status)
{
    area->exit_status = (uint8_t)status;
    area->exit_time = hl_emit_time();
}

void hl_emit_launch(pid_t process, const char *program, uint64_t time)
{
    hl_notice notice = {program ? HL_NOTICE_LAUNCH : HL_NOTICE_LAUNCH_FAILED, process, time, ""};
    if (program)
        memcpy(notice.program, program, strnlen(program, sizeof notice.program - 1));
    send_notice(&notice);
}

uint64_t hl_emit_time(void)
{
    return hl_clock_read(CLOCK_MONOTONIC);
}
