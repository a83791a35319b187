/*
 * How the Valgrind tool and QEMU's plug-in hand branches to the collector in `hotloop record`. All
 * are built together and nothing here is stored, so this may change freely. Layouts are the same
 * in 32-bit and 64-bit code.
 *
 * Each process connects to an abstract Unix socket, sends a request, and gets in reply a ring of
 * shared buffers. It fills them in turn with 32-bit words, and sends a byte for each full one; the
 * collector sends a byte back for each that it has emptied. Whatever the ring holds when the
 * socket closes is read too, so even kill -9 loses next to nothing.
 *
 * A word is either an edge, one way out of a block of code, or the head of a message:
 *
 *     0 | number:30 | 0    an edge with a fixed target
 *     0 | number:30 | 1    an edge whose 64-bit target follows
 *     1 | type:7 | size:24 a message of `size` bytes, padded to a whole word
 */
#ifndef HL_TRACES_RECORDER_PROTOCOL_H
#define HL_TRACES_RECORDER_PROTOCOL_H

#include <stdint.h>

#include "traces/events/event.h"
#include "traces/format/branch.h"

#define HL_TOOL_NAME "hotloop"
#define HL_SOCKET_OPTION "--collector"
#define HL_SYNC_OPTION "--sync-library"
#define HL_FOLLOW_OPTION "--follow"

/* Carried in the environment across Valgrind's start-up, and removed before the program runs. */
#define HL_SAVED_PREFIX "HOTLOOP_SAVED_"
#define HL_SAVED_ARGV0 HL_SAVED_PREFIX "ARGV0"
#define HL_SAVED_VALGRIND_LIB HL_SAVED_PREFIX "VALGRIND_LIB"

#define HL_MESSAGE_BIT 0x80000000U

enum {
    HL_RING_BUFFERS = 16,
    HL_BUFFER_WORDS = 1 << 17, /* each costs both sides a system call, and wakes the collector */
    HL_MAX_EDGES = 1 << 30,
    HL_MESSAGE_TYPE_SHIFT = 24,
    HL_MAX_TEXT = 1 << 17, /* Linux's limit on one argument */
    HL_MAX_LIBRARY_THREAD = 1 << 22,
    HL_MAX_BLOCK = 128, /* instructions; VEX stops at 100 */
    HL_MAX_LOG = 16 << 10,
    HL_THREAD_BUFFERS = 1024,
    HL_THREAD_WORDS = 4096 - 16,
    HL_OWN_FAILURE = 125, /* the exit status that says that recording failed */
};

/* Valgrind's own messages are appended to the file that holds the ring. */
typedef struct hl_ring {
    uint32_t lengths[HL_RING_BUFFERS]; /* the words in each buffer that may be read */
    uint32_t buffers[HL_RING_BUFFERS][HL_BUFFER_WORDS];
} hl_ring;

/* The words of one of QEMU's threads, on their way to the ring. */
typedef struct hl_thread_buffer {
    uint32_t used;         /* ever; no buffer is before all those below it */
    uint32_t thread;       /* 0 if it is free */
    uint32_t sent, length; /* the words from `sent` up to `length` are not yet in the ring */
    uint32_t padding[12];  /* to a cache line */
    uint32_t words[HL_THREAD_WORDS];
} hl_thread_buffer;

/* The plug-in extends the ring's file to this. Its threads' last words are read from there. */
typedef struct hl_threaded_ring {
    hl_ring ring;
    char log[HL_MAX_LOG];
    hl_thread_buffer threads[HL_THREAD_BUFFERS];
} hl_threaded_ring;

typedef struct hl_connect_request {
    uint32_t parent; /* for a fork, the stream whose code the new one inherits; else 0 */
} hl_connect_request;

typedef struct hl_connect_reply {
    uint32_t stream; /* from 1; the ring's descriptor comes with it */
} hl_connect_reply;

/* Those that name no structure carry an hl_short_message. */
typedef enum hl_message_type {
    HL_MSG_ARGUMENT,   /* text: the next word of the command */
    HL_MSG_BEGIN,      /* hl_begin_message */
    HL_MSG_MODULE,     /* hl_module_message, then its path */
    HL_MSG_BLOCK,      /* a 64-bit address, then a byte for each instruction's length */
    HL_MSG_EDGE,       /* hl_edge: defines the next edge number */
    HL_MSG_RUN,        /* `thread` runs from here on, at `pc` */
    HL_MSG_THREAD_END, /* `thread` ended at `pc` */
    HL_MSG_TRAP,       /* `thread` went from `pc` to a handler at `value` */
    HL_MSG_TRAP_RET,   /* `thread` returned from a handler to `pc` */
    HL_MSG_MARK,       /* `value` is 1 for HOTLOOP_START and 0 for HOTLOOP_STOP */
    HL_MSG_EXEC,       /* `value` is 1 before an exec, and 0 if it failed */
    HL_MSG_LOST_CHILD, /* it is about to fork a child that cannot connect */
    HL_MSG_EXIT,       /* `value` is the exit status */
    HL_MSG_KILLED,     /* `value` is the fatal signal */

    /* Only with --sync. */
    HL_MSG_LIBRARY,    /* the preloaded library's code is `value` bytes at `pc` */
    HL_MSG_BLIND_SPOT, /* `value` is its bit */
    HL_MSG_FUTEX,      /* a thread blocked where the library could not see */
    HL_MSG_RANK,       /* this is MPI rank `pc` of `value` */
    HL_MSG_EVENT,      /* hl_event_message, with only the frames and text that it has */
} hl_message_type;

static inline uint32_t hl_message_head(hl_message_type type, uint32_t size)
{
    return HL_MESSAGE_BIT | (uint32_t)type << HL_MESSAGE_TYPE_SHIFT | size;
}

enum {
    HL_BY_VALGRIND,
    HL_BY_QEMU_USER,
    HL_BY_QEMU_SYSTEM,
};

typedef struct hl_begin_message {
    uint64_t process;
    uint64_t recorder; /* one of those */
    char architecture[16];
} hl_begin_message;

typedef struct hl_module_message {
    uint64_t start, end, offset, inode;
    uint64_t first_pc; /* the address in it that is about to run */
} hl_module_message;

/* The kinds of edge that are no branch; the others are an hl_kind. */
enum {
    HL_EDGE_PLAIN = HL_KIND_COUNT, /* a system call, a `rep`, the end of a long block */
    HL_EDGE_UNKNOWN,               /* `next` is an instruction that Valgrind cannot run */
    HL_EDGE_AVX512,                /* the same, and it is one of AVX-512 */
};

typedef struct hl_edge {
    uint64_t pc; /* of the last instruction */
    uint64_t next;
    uint32_t insns, kind;
} hl_edge;

typedef struct hl_short_message {
    uint64_t thread, pc, value;
} hl_short_message;

/* An hl_event, without pointers or a time. */
typedef struct hl_event_message {
    uint64_t object, value, extra;
    hl_message message;
    uint32_t thread, depth;
    uint16_t kind, type;
    uint32_t flags;
    uint64_t frames[HL_MAX_STACK];
    char text[HL_MAX_EVENT_TEXT + 1];
} hl_event_message;

#endif
