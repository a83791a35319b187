/*
 * One observed program in one process, from its first notice to the end of its event file. After an
 * exec the process is a new tracee.
 */
#ifndef HL_TRACES_INTERPOSE_TRACEE_H
#define HL_TRACES_INTERPOSE_TRACEE_H

#include "common/numbering.h"
#include "traces/events/writer.h"
#include "traces/interpose/thread_table.h"

typedef struct hl_tracee {
    pid_t id;
    int pidfd;
    size_t file;    /* its index in the collection */
    bool launching; /* it has called exec, so /proc may describe another program */

    bool doomed;     /* `process.deadlock` has a cycle, and no thread is left that could end it */
    bool cut_off;    /* its forks and execs cannot reach the collector */
    bool cycle_told; /* for the caller: the user knows of the cycle */

    hl_process process;
    hl_ring_merge merge;
    hl_event_writer *writer;
    hl_wait_graph *graph;
    hl_thread_table thread_table;
    hl_module_map modules;
    hl_numbering mappings; /* as last read from /proc: start, end and inode */
    uint64_t events;
    uint32_t threads;
    uint64_t next_sample, next_inspection, next_checkpoint;
} hl_tracee;

/*
 * Creates the event file and the shared area. Set `id` and `process` first. The caller sends *area
 * to the waiting process, and closes it unless it is -1. Free the tracee even if this fails.
 */
hl_status hl_tracee_open(hl_tracee *tracee, const char *path, const hl_origin *origin, int *area,
                         hl_error *err);

/* Reads /proc/PID/maps, and writes the executable mappings that are new to the event file. */
hl_status hl_tracee_read_modules(hl_tracee *tracee, hl_error *err);

/*
 * Writes its new events. When they are due, also samples its threads, makes a checkpoint of the
 * file, and looks for a deadlock, which it puts in `process.deadlock`.
 */
hl_status hl_tracee_update(hl_tracee *tracee, hl_error *err);

/* Whether it has mapped a file whose name starts with `library`. */
bool hl_tracee_uses(const hl_tracee *tracee, const char *library);

/* Writes the remaining events, so that the file lacks only its ending. Call it once, last. */
hl_status hl_tracee_finish(hl_tracee *tracee, hl_error *err);

/* Frees what it holds, and leaves it with no writer. It may be freed again. */
void hl_tracee_free(hl_tracee *tracee);

#endif
