/* The processes of a run and their files, including those that never loaded the library. */
#ifndef HL_TRACES_INTERPOSE_PROCESS_TABLE_H
#define HL_TRACES_INTERPOSE_PROCESS_TABLE_H

#include <limits.h>

#include "traces/events/run_output.h"
#include "traces/interpose/collection.h"
#include "traces/interpose/tracee.h"

/* What is known of one process id. */
typedef struct hl_pid_entry {
    uint64_t connected; /* when it last sent a LOADED or FORKED notice */
    char *expected;     /* the program that it launched, until that sends a notice */
    uint64_t launched;  /* when it launched that */
    bool reaped;        /* if so, the next two are set */
    int wait_status;
    uint64_t ended;
} hl_pid_entry;

/* Set the first five fields, and zero the rest. */
typedef struct hl_process_table {
    hl_collection *collection;
    hl_run_output output;
    char host[HOST_NAME_MAX + 1];
    pid_t program; /* its first file has the name that the user gave */
    bool has_mpi;  /* whether the library wraps MPI */

    HL_ARRAY(hl_tracee) tracees; /* a finished one has no writer */
    hl_event_writer *first; /* once its process has ended; it stays open to take the member list */
    hl_numbering ids;
    HL_ARRAY(hl_pid_entry) pids; /* by their number among `ids` */
} hl_process_table;

/*
 * Acts on a notice. For a new program or a fork it adds a tracee, and sets *area to a descriptor
 * that the caller sends in reply. The caller closes *area unless it is -1, even on failure.
 */
hl_status hl_process_table_take_notice(hl_process_table *table, pid_t sender,
                                       const hl_notice *notice, int *area, hl_error *err);

/* Remembers how a child of ours ended. */
hl_status hl_process_table_note_reaped(hl_process_table *table, pid_t id, int wait_status,
                                       hl_error *err);

/* How a tracee ended, once its process has gone and any children of ours have been reaped. */
hl_ending hl_process_table_ending(const hl_process_table *table, const hl_tracee *tracee);

/* Completes a tracee's file and its entry in the collection. Frees the tracee, even on failure. */
hl_status hl_process_table_finish(hl_process_table *table, hl_tracee *tracee, hl_ending ending,
                                  hl_error *err);

/* Removes the finished tracees from `tracees`. The others may move. */
void hl_process_table_drop_finished(hl_process_table *table);

/*
 * At the end, gives each launched program that never sent a notice a file that says so. Then
 * completes the first file, and gives all their names. `command` is the user's.
 */
hl_status hl_process_table_finish_run(hl_process_table *table, const char *const *command,
                                      hl_error *err);

/* Frees what the table holds, but not the collection. */
void hl_process_table_free(hl_process_table *table);

#endif
