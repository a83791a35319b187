/* What is known of a process besides its events, and the records that carry it. */
#ifndef HL_TRACES_EVENTS_PROCESS_H
#define HL_TRACES_EVENTS_PROCESS_H

#include "common/error.h"
#include "traces/events/event.h"
#include "traces/format/bytes.h"

#define HL_CHUNK_PROCESS "proc"

typedef enum hl_event_clock {
    HL_CLOCK_NANOSECONDS,  /* the host's CLOCK_MONOTONIC, which its processes share */
    HL_CLOCK_INSTRUCTIONS, /* of all threads of a trace, which ran one at a time */
} hl_event_clock;

/* What could not be observed. With any of these, finding no contention proves nothing. */
enum {
    HL_BLIND_PROGRAM = 1 << 0,   /* it did not load the library: static, set-user-id or 32-bit */
    HL_BLIND_FUTEX = 1 << 1,     /* a thread blocked in a futex that is no known lock */
    HL_BLIND_THREADS = 1 << 2,   /* a thread was not made by pthread_create, or was one too many */
    HL_BLIND_SCHEDULER = 1 << 3, /* the kernel does not tell the time waited for a processor */
    HL_BLIND_HEAP = 1 << 4,      /* it or a plug-in uses another allocator */
    HL_BLIND_MPI = 1 << 5,       /* it uses an MPI for which hotloop was not built */
    HL_BLIND_OPENMP = 1 << 6,    /* it uses an OpenMP runtime other than the shared libgomp */
    HL_BLIND_HANDLERS = 1 << 7,  /* a signal handler's calls interrupted the noting of an event */
    HL_BLIND_TASKS = 1 << 8,     /* some waits for OpenMP tasks or ordered loops were missed */
    HL_BLIND_PLUGIN = 1 << 9,    /* a plug-in's calls are bound to functions that are not wrapped */
};

/* For one bit: "the program did not load ...". Never NULL. */
const char *hl_blind_spot_text(uint32_t bit);

/* One thread of an actual deadlock. The next one, or the first after the last, is in its way. */
typedef struct hl_deadlock_step {
    hl_event wait; /* the WAIT that never ended */
    hl_stack held; /* where the next thread acquired it; empty if that holds nothing */
} hl_deadlock_step;

/* Zeroed, it is empty. */
typedef struct hl_process {
    hl_event_clock clock;
    uint64_t start, end; /* on that clock. Without an ending, `end` is the last event's time */
    uint64_t epoch;      /* add it to a time for nanoseconds since 1970; 0 for instructions */
    uint64_t run;        /* the same in all the files of one run */
    const char *host;
    uint32_t processors;  /* how many it was allowed to use */
    uint32_t rank, ranks; /* in MPI_COMM_WORLD; `ranks` is 0 unless it called MPI_Init */
    uint32_t blind_spots;
    HL_ARRAY(hl_deadlock_step) deadlock; /* the cycle that ended it, if one did */
} hl_process;

/* What to add to this process's times, modulo 2^64, to compare them with the other's. */
uint64_t hl_process_shift(const hl_process *process, const hl_process *other);

/* Appends the contents of an HL_CHUNK_PROCESS. */
void hl_process_put(hl_bytes *out, const hl_process *process);

/*
 * Reads such contents into a process that is zeroed or was read before, and replaces what it held.
 */
hl_status hl_process_read(hl_process *process, hl_cursor records, hl_error *err);

/* Frees what hl_process_read allocated. Do not call it on a process that was filled by hand. */
void hl_process_free(hl_process *process);

#endif
