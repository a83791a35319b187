/*
 * What passes between the library, inside the program, and the collector.
 *
 * A process connects to an abstract socket, sends one notice, waits until the collector has acted
 * on it, and disconnects, so that it holds no descriptor of ours. The answer to its first notice is
 * the shared area: a memory file with a ring buffer for each thread. Whatever is in the rings when
 * the process dies is still there to be read.
 */
#ifndef HL_TRACES_INTERPOSE_PROTOCOL_H
#define HL_TRACES_INTERPOSE_PROTOCOL_H

#include <stddef.h>
#include <sys/resource.h>
#include <time.h>

#include "traces/events/event.h"

#define HL_COLLECTOR_VARIABLE "HOTLOOP_COLLECTOR"

typedef enum hl_notice_kind {
    HL_NOTICE_LOADED,        /* from a program that has just been loaded */
    HL_NOTICE_FORKED,        /* from the child of a fork */
    HL_NOTICE_NEW_CODE,      /* its mappings have changed */
    HL_NOTICE_LAUNCH,        /* `process` is to become `program`, which should then send LOADED */
    HL_NOTICE_LAUNCH_FAILED, /* that failed */
    HL_NOTICE_PING,          /* tests whether the collector is still there */
} hl_notice_kind;

typedef struct hl_notice {
    uint32_t kind;   /* hl_notice_kind */
    int32_t process; /* 0 for the sender */
    uint64_t time;   /* before the launch */
    char program[256];
} hl_notice;

enum {
    HL_MAX_EVENT_RINGS = 4096,
    HL_EVENT_RING_SIZE = 1 << 20,
    HL_LARGEST_PAGE = 1 << 16,             /* on AArch64. A ring is given its own protection. */
    HL_EVENT_RING_SPARE = HL_LARGEST_PAGE, /* past the end, so that no record wraps */
    HL_EVENT_RING_STRIDE = HL_EVENT_RING_SIZE + HL_EVENT_RING_SPARE,
};

/* Followed by hl_record_details if it has them, its frames, and its text padded to 8 bytes. */
typedef struct hl_record_head {
    uint64_t time, object;
    uint8_t kind, type, depth;
    uint8_t has_details;
    uint16_t flags;
    uint16_t text_size; /* with its zero byte */
} hl_record_head;

typedef struct hl_record_details {
    uint64_t value, extra;
    hl_message message;
} hl_record_details;

/* The bytes of a whole record, head included. */
static inline size_t hl_record_size(const hl_record_head *head)
{
    return sizeof *head + (head->has_details ? sizeof(hl_record_details) : 0) +
           head->depth * sizeof(uint64_t) + (head->text_size + 7U) / 8 * 8;
}

/* A thread takes a free ring and releases it when it ends; the collector empties it and frees it.
 */
enum {
    HL_RING_FREE,
    HL_RING_TAKEN,
    HL_RING_RELEASED
};

/* Each side writes to a cache line of its own. */
typedef struct hl_event_ring {
    _Alignas(64) _Atomic uint64_t written; /* bytes so far; it does not wrap */
    _Atomic uint64_t pending_since;        /* 0, or a time before that of the event being written */
    _Atomic uint32_t state;
    _Atomic uint32_t thread;
    _Atomic int32_t task; /* the kernel's id for the thread */
    _Alignas(64) _Atomic uint64_t read;
} hl_event_ring;

/* The start of the memory file. The rings' bytes follow. */
typedef struct hl_shared_area {
    uint32_t capacity;     /* rings */
    _Atomic uint32_t used; /* no ring from this one on was ever taken */
    _Atomic uint32_t blind_spots;
    _Atomic uint32_t rank, ranks;
    _Atomic uint32_t exit_status;
    _Atomic uint64_t exit_time; /* 0 until it calls exit */
    hl_event_ring rings[HL_MAX_EVENT_RINGS];
} hl_shared_area;

/* Where a ring's bytes start, and so the size of an area with that many. */
static inline size_t hl_shared_area_offset(uint32_t ring)
{
    size_t pages = (sizeof(hl_shared_area) + HL_LARGEST_PAGE - 1) / HL_LARGEST_PAGE;
    return pages * HL_LARGEST_PAGE + (size_t)ring * HL_EVENT_RING_STRIDE;
}

/*
 * How many rings this process can have. Unused rings cost no memory, but count against its limits
 * on address space and file size.
 */
static inline uint32_t hl_shared_area_affordable_rings(void)
{
    struct rlimit addresses = {0};
    struct rlimit file = {0};
    getrlimit(RLIMIT_AS, &addresses);
    getrlimit(RLIMIT_FSIZE, &file);
    rlim_t bytes =
        addresses.rlim_cur / 16 < file.rlim_cur ? addresses.rlim_cur / 16 : file.rlim_cur;
    size_t head = hl_shared_area_offset(0);
    rlim_t rings = bytes > head ? (bytes - head) / HL_EVENT_RING_STRIDE : 0;
    return rings < HL_MAX_EVENT_RINGS ? (uint32_t)rings : HL_MAX_EVENT_RINGS;
}

/* In nanoseconds. */
static inline uint64_t hl_clock_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#endif
