/* Finds all the files of a run from the name of its first: NAME.hle, NAME.1.hle, NAME.2.1.hle. */
#ifndef HL_TRACES_EVENTS_RUN_FILES_H
#define HL_TRACES_EVENTS_RUN_FILES_H

#include <stdint.h>

#include "common/array.h"
#include "common/error.h"

typedef struct hl_run_file {
    char *path;
    uint32_t rank, ranks; /* `ranks` is 0 for a process that is no rank, such as mpirun */
} hl_run_file;

typedef struct hl_run_files {
    HL_ARRAY(hl_run_file) files; /* MPI ranks in order, then the rest in the order of their names */
    HL_ARRAY(char *) stale;      /* named like them, but from another run */
} hl_run_files;

/*
 * Lists the files of the run that `path` belongs to, itself included. Fails if any of them cannot
 * be opened. Free the result either way.
 */
hl_status hl_run_files_find(hl_run_files *found, const char *path, hl_error *err);

/* Frees the paths, and leaves both lists empty. */
void hl_run_files_free(hl_run_files *found);

#endif
