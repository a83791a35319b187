/* The files that `record` or `threads` is about to write for a run, one for each process. */
#ifndef HL_TRACES_EVENTS_RUN_OUTPUT_H
#define HL_TRACES_EVENTS_RUN_OUTPUT_H

#include "common/error.h"
#include "traces/events/naming.h"

typedef struct hl_run_output {
    const char *path;   /* the first file's name, as the user gave it */
    const char *suffix; /* HL_TRACE_SUFFIX or HL_EVENTS_SUFFIX */
    uint64_t run;       /* stored in each file; random, but the same in all ranks of an MPI job */
} hl_run_output;

/* Chooses `run`, and fails if the first file could not be written. Keeps both strings' addresses.
 */
hl_status hl_run_output_prepare(hl_run_output *output, const char *path, const char *suffix,
                                hl_error *err);

/* The name of a file, by its number from 0. The caller frees it. NULL when memory runs out. */
char *hl_run_output_path(const hl_run_output *output, size_t number);

#endif
