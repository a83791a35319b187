/*
 * What passes between the library, inside the program, and the collector.
 *
 * A process calls at an abstract socket, says one thing and hangs up, so that it holds no
 * descriptor of ours. The answer to its greeting is a memory file with a ring for each thread.
 * Whatever is in the rings when the process dies is still there to be read.
 */
#ifndef HL_TRACES_INTERPOSE_PROTOCOL_H
#define HL_TRACES_INTERPOSE_PROTOCOL_H

#include <stddef.h>
#include <sys/resource.h>
#include <time.h>

#include "traces/events/event.h"

#define HL_COLLECTOR_VARIABLE "HOTLOOP_COLLECTOR"

typedef enum hl_call_kind {
    HL_CALL_HELLO,       /* from a program that has just been loaded */
    HL_CALL_FORKED,      /* the same, from a copy of one */
    HL_CALL_NEW_CODE,    /* its mappings have changed */
    HL_CALL_LAUNCH,      /* `process` is to become `program`, which should then say hello */
    HL_CALL_NO_LAUNCH,   /* that failed */
    HL_CALL_STILL_THERE, /* asks nothing */
} hl_call_kind;

typedef struct hl_call {
    uint32_t kind;   /* hl_call_kind */
    int32_t process; /* 0 for the caller */
    uint64_t time;   /* before the launch */
    char program[256];
} hl_call;

enum {
    HL_MAX_EVENT_RINGS = 4096,
    HL_EVENT_RING_SIZE = 1 << 20,
    HL_EVENT_RING_SPARE = 4096, /* past the end, so that no record wraps */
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

static inline size_t hl_record_size(const hl_record_head *head)
{
    return sizeof *head + (head->has_details ? sizeof(hl_record_details) : 0) +
           head->depth * sizeof(uint64_t) + (head->text_size + 7U) / 8 * 8;
}

/* A thread takes a free ring and in the end leaves it; the collector empties it and frees it. */
enum {
    HL_RING_FREE,
    HL_RING_TAKEN,
    HL_RING_LEFT
};

/* Each side writes to a cache line of its own. */
typedef struct hl_event_ring {
    _Alignas(64) _Atomic uint64_t written; /* bytes, ever */
    _Atomic uint64_t noting; /* 0, or a time before that of an event that is on its way */
    _Atomic uint32_t state;
    _Atomic uint32_t thread;
    _Atomic int32_t task; /* the kernel's id for the thread */
    _Alignas(64) _Atomic uint64_t read;
} hl_event_ring;

/* The start of the memory file. The rings' bytes follow. */
typedef struct hl_board {
    _Alignas(4096) uint32_t capacity; /* rings */
    _Atomic uint32_t used;            /* no ring from this one on was ever taken */
    _Atomic uint32_t blind_spots;
    _Atomic uint32_t rank, ranks;
    _Atomic uint32_t exit_status;
    _Atomic uint64_t exit_time; /* 0 until it calls exit */
    hl_event_ring rings[HL_MAX_EVENT_RINGS];
} hl_board;

/* Where a ring's bytes start, and so the size of a board with that many. */
static inline size_t hl_board_offset(uint32_t ring)
{
    return sizeof(hl_board) + (size_t)ring * HL_EVENT_RING_STRIDE;
}

/* Unused rings cost nothing, but count against the limits on addresses and on a file's size. */
static inline uint32_t hl_board_affordable_rings(void)
{
    struct rlimit addresses = {0};
    struct rlimit file = {0};
    getrlimit(RLIMIT_AS, &addresses);
    getrlimit(RLIMIT_FSIZE, &file);
    rlim_t bytes =
        addresses.rlim_cur / 16 < file.rlim_cur ? addresses.rlim_cur / 16 : file.rlim_cur;
    rlim_t rings = bytes > sizeof(hl_board) ? (bytes - sizeof(hl_board)) / HL_EVENT_RING_STRIDE : 0;
    return rings < HL_MAX_EVENT_RINGS ? (uint32_t)rings : HL_MAX_EVENT_RINGS;
}

static inline uint64_t hl_clock_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#endif
