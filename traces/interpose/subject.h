/* One program in one process, from its greeting to its event file's ending. */
#ifndef HL_TRACES_INTERPOSE_SUBJECT_H
#define HL_TRACES_INTERPOSE_SUBJECT_H

#include "common/numbering.h"
#include "traces/events/writer.h"
#include "traces/interpose/roster.h"

typedef struct hl_subject {
    pid_t id;
    int pidfd;
    size_t file;    /* the collector's number for it */
    bool launching; /* it has called exec, so /proc may describe another program */

    hl_process process;
    hl_drain drain;
    hl_event_writer *writer;
    hl_wait_graph *graph;
    hl_roster roster;
    hl_module_map modules;
    hl_numbering mappings; /* at the last look: start, end and inode */
    uint64_t events;
    uint32_t threads;
    uint64_t next_sample, next_inspection, next_keeping;
} hl_subject;

/*
 * Set `id` and `process` first. The process waits meanwhile; the caller then sends it *board and
 * closes that. Free the subject even if this fails.
 */
hl_status hl_subject_open(hl_subject *subject, const char *path, const hl_origin *origin,
                          int *board, hl_error *err);

hl_status hl_subject_read_modules(hl_subject *subject, hl_error *err);

/* Writes its new events, and does what else is due. Sets `process.deadlock` if it finds one. */
hl_status hl_subject_serve(hl_subject *subject, hl_error *err);

/* Whether it has a library whose name starts so. */
bool hl_subject_uses(const hl_subject *subject, const char *library);

/* Writes what is left. */
hl_status hl_subject_finish(hl_subject *subject, hl_ending ending, hl_error *err);

void hl_subject_free(hl_subject *subject);

#endif
