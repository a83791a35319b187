/* The processes of a run and their files, including those that never loaded the library. */
#ifndef HL_TRACES_INTERPOSE_FAMILY_H
#define HL_TRACES_INTERPOSE_FAMILY_H

#include <limits.h>

#include "traces/events/run_output.h"
#include "traces/interpose/collection.h"
#include "traces/interpose/subject.h"

/* What is known of one process id. */
typedef struct hl_relative {
    uint64_t greeted;  /* when a newly loaded program last said hello from it */
    char *awaited;     /* the program that it was to become, until that says hello */
    uint64_t launched; /* when */
    bool reaped;
    int wait_status;
    uint64_t ended;
} hl_relative;

/* Set the first five fields, and zero the rest. */
typedef struct hl_family {
    hl_collection *collection;
    hl_run_output output;
    char host[HOST_NAME_MAX + 1];
    pid_t program; /* its first file has the name that the user gave */
    bool has_mpi;  /* whether the library wraps MPI */

    HL_ARRAY(hl_subject) subjects; /* a finished one has no writer, until hl_family_tidy */
    hl_numbering ids;
    HL_ARRAY(hl_relative) relatives; /* by their number among `ids` */
} hl_family;

/* Acts on a call, and on a greeting sets *board to a descriptor to answer with and close. */
hl_status hl_family_hear(hl_family *family, pid_t caller, const hl_call *call, int *board,
                         hl_error *err);

hl_status hl_family_note_reaped(hl_family *family, pid_t id, int wait_status, hl_error *err);

/* How a subject that is gone has ended. */
hl_ending hl_family_ending(const hl_family *family, const hl_subject *subject);

hl_status hl_family_finish(hl_family *family, hl_subject *subject, hl_ending ending, hl_error *err);

void hl_family_tidy(hl_family *family);

/* At the end, gives each program that never said hello a file that says so. */
hl_status hl_family_write_unobserved(hl_family *family, const char *const *command, hl_error *err);

void hl_family_free(hl_family *family);

#endif
