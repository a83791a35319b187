/*
 * What threads do to one another, to the heap and to other MPI ranks. Files store these numbers
 * (docs/event-format.md), so new ones go at the end.
 *
 * A process's events come in order of time, and a release comes before the acquisition that it
 * allows. Each call that can block gives:
 *
 *     a lock or semaphore that is free    ACQUIRE
 *     one that is not                     WAIT, RESUME, ACQUIRE
 *     a try that fails                    REFUSED
 *     a timed lock that fails             WAIT, RESUME (failed)
 *     pthread_cond_wait                   RELEASE (mutex), WAIT, RESUME, ACQUIRE (mutex)
 *     a barrier, join or sleep            WAIT, RESUME
 *     an MPI call                         WAIT, its SEND, POST, RECEIVE, SENT or COLLECTIVE, RESUME
 *
 * A thread's waits do not nest. One that a crash, a deadlock or the exit of the process cuts short
 * has no RESUME. A recursive mutex gives an ACQUIRE and a RELEASE at each level.
 */
#ifndef HL_TRACES_EVENTS_EVENT_H
#define HL_TRACES_EVENTS_EVENT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum hl_event_kind {
    /* Threads are numbered from 1, in order of creation. */
    HL_EVENT_CREATE, /* object: the new thread; value: the address of its function */
    HL_EVENT_START,  /* object: the thread that made it, or 0; value: the kernel's id for it */
    HL_EVENT_NAME,   /* object: the thread named; text: the name */
    HL_EVENT_END,    /* missing for threads that were still there when the process ended */
    HL_EVENT_SAMPLE, /* value: ns on a processor so far; extra: ns spent waiting for one so far */

    /* These have a `type`, and `object` is what that says. */
    HL_EVENT_INIT,    /* a new object at this address; value: a semaphore's or barrier's count */
    HL_EVENT_DESTROY, /* FREE of the block that holds an object ends it too */
    HL_EVENT_WAIT,    /* value: a condition's mutex; text: the function, for MPI */
    HL_EVENT_RESUME,  /* type and object are its WAIT's */
    HL_EVENT_ACQUIRE,
    HL_EVENT_RELEASE, /* also sem_post. Not marked shared: the holder's ACQUIRE says */
    HL_EVENT_REFUSED,
    HL_EVENT_SIGNAL, /* of a condition; or an ordered iteration or a task is done */

    /* OpenMP. object: the execution of a region, from 1; value: the address of its function. */
    HL_EVENT_REGION_BEGIN, /* on the thread that meets the construct */
    HL_EVENT_REGION_END,   /* on that thread, once the team has finished */
    HL_EVENT_WORK_BEGIN,   /* on each thread of the team; extra: the team's size */
    HL_EVENT_WORK_END,     /* a WAIT at the closing barrier follows */

    /* object: the block's address. realloc is a FREE and an ALLOCATE. */
    HL_EVENT_ALLOCATE, /* value: bytes asked for */
    HL_EVENT_FREE,     /* perhaps of a block whose ALLOCATE was not seen */

    /* MPI. These fill `message`. object: the request, from 1, or 0 in a blocking call. */
    HL_EVENT_SEND,       /* as the call begins */
    HL_EVENT_SENT,       /* a send's or a collective's request is complete */
    HL_EVENT_POST,       /* a receive begins; peer and tag may be HL_ANY, and bytes is the room */
    HL_EVENT_RECEIVE,    /* it is complete, with the true peer, tag and bytes */
    HL_EVENT_COLLECTIVE, /* as it begins; peer: the root or HL_ANY; value: how many take part */

    HL_EVENT_KINDS /* readers pass over later kinds */
} hl_event_kind;

typedef enum hl_object_type {
    HL_OBJECT_NONE,
    /* `object` is an address. */
    HL_OBJECT_MUTEX,
    HL_OBJECT_RWLOCK,
    HL_OBJECT_SPIN_LOCK,
    HL_OBJECT_SEMAPHORE,
    HL_OBJECT_CONDITION,
    HL_OBJECT_BARRIER,
    HL_OBJECT_OMP_CRITICAL, /* of .gomp_critical_user_NAME; 0 if it has no name, 1 for an atomic */
    HL_OBJECT_OMP_LOCK,
    HL_OBJECT_FUTEX, /* waited on through syscall(); who holds it cannot be seen */

    HL_OBJECT_THREAD,      /* a join; `object` is the thread, or 0 if unknown */
    HL_OBJECT_SLEEP,       /* `object` is 0 */
    HL_OBJECT_OMP_BARRIER, /* `object` is the execution of the region */
    HL_OBJECT_OMP_IDLE,    /* a worker between regions; `object` is 0 */
    HL_OBJECT_MPI,         /* `object` is 0 */
    HL_OBJECT_OMP_ORDERED, /* an earlier iteration of a loop; `object` is as for a barrier */
    HL_OBJECT_OMP_TASKS,   /* `object` is as for a barrier */

    HL_OBJECT_TYPES /* readers pass over events of later types */
} hl_object_type;

enum {
    HL_EVENT_SHARED = 1 << 0,    /* a read-write lock, for reading */
    HL_EVENT_TRY = 1 << 1,       /* the call would not have blocked */
    HL_EVENT_TIMED = 1 << 2,     /* the call would have given up */
    HL_EVENT_FAILED = 1 << 3,    /* RESUME: timed out, cancelled, or left for a signal or a task */
    HL_EVENT_BROADCAST = 1 << 4, /* SIGNAL: to all waiters */
    HL_EVENT_IMPLICIT = 1 << 5,  /* a region's closing barrier; the mutex of a condition's wait */
    HL_EVENT_RUNTIME = 1 << 6,   /* START: a thread of MPI's own. ALLOCATE: for a new thread */
};

enum {
    HL_ANY = -1,
    HL_MAX_STACK = 64,       /* frames */
    HL_MAX_EVENT_TEXT = 255, /* bytes */
};

/*
 * Innermost first. Each address lies within a call instruction, so it can be named as it is. A wait
 * has its whole stack; other events have enough to get out of C++'s wrappers (see site.h).
 */
typedef struct hl_stack {
    const uint64_t *frames;
    uint32_t depth;
    uint32_t number; /* set by a reader: equal stacks of a file have equal numbers; 0 if empty */
} hl_stack;

typedef struct hl_message {
    int32_t peer; /* a rank in MPI_COMM_WORLD */
    int32_t tag;
    uint64_t communicator; /* the same in every rank; 0 for MPI_COMM_WORLD */
    uint64_t bytes;        /* in a collective, this rank's own share */
} hl_message;

typedef struct hl_event {
    uint64_t time;     /* on the process's clock (process.h) */
    uint64_t position; /* the module map's time: in a trace the branch number, and else `time` */
    uint32_t thread;
    uint8_t kind;   /* hl_event_kind */
    uint8_t type;   /* hl_object_type */
    uint16_t flags; /* HL_EVENT_SHARED, ... */
    uint64_t object, value, extra;
    hl_message message;
    hl_stack stack;   /* empty for START, END, SAMPLE, RESUME, WORK_BEGIN and WORK_END */
    const char *text; /* NULL if it has none */
} hl_event;

/* Whether an event's `object` is an address for this type. */
static inline bool hl_object_has_address(hl_object_type type)
{
    return type >= HL_OBJECT_MUTEX && type <= HL_OBJECT_FUTEX;
}

/* Whether objects of this type have holders. */
static inline bool hl_object_is_lock(hl_object_type type)
{
    return type == HL_OBJECT_MUTEX || type == HL_OBJECT_RWLOCK || type == HL_OBJECT_SPIN_LOCK ||
           type == HL_OBJECT_OMP_CRITICAL || type == HL_OBJECT_OMP_LOCK;
}

/* These two return constant text. */
const char *hl_event_kind_name(hl_event_kind kind);
const char *hl_object_type_name(hl_object_type type); /* "mutex", "spin-lock" */

#endif
