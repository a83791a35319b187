/*
 * The files that `record` or `threads` writes for a run, one for each process.
 *
 * An earlier run of the same name stays whole until the new one is. Meanwhile the new files are
 * called NAME.partial-ID.hle, NAME.partial-ID.1.hle and so on, which is a run in its own right if
 * hotloop is killed. A number whose name some other file has is passed over.
 */
#ifndef HL_TRACES_EVENTS_RUN_OUTPUT_H
#define HL_TRACES_EVENTS_RUN_OUTPUT_H

#include "traces/events/naming.h"
#include "traces/events/run_file.h"

typedef struct hl_run_output_file {
    hl_run_place place; /* for its origin */
    char *path;         /* its name in the end */
    char *draft;        /* the name to write it under */
} hl_run_output_file;

typedef struct hl_run_output {
    const char *path;    /* the first file's name, as the user gave it */
    const char *suffix;  /* HL_TRACE_SUFFIX or HL_EVENTS_SUFFIX */
    hl_run_place place;  /* with the last number that was given out */
    hl_run_file earlier; /* what `path` held at the start; zeroed if that was no run's first file */
    char *partial;       /* the first of the drafts' names; NULL if files get their own at once */
    HL_ARRAY(hl_run_output_file) files; /* the first file, then the others as they were added */
    hl_member_list member_list;         /* the caller fills it in, and writes it to the first */
    char *passed_over;                  /* NULL, or the first name that another file had */
} hl_run_output;

/*
 * Numbers the run and names its first file. Fails if that could not be written. Keeps both strings'
 * addresses. Free the output even on failure.
 */
hl_status hl_run_output_prepare(hl_run_output *output, const char *path, const char *suffix,
                                hl_error *err);

/* Names one more file, at the end of `files`. */
hl_status hl_run_output_add(hl_run_output *output, hl_error *err);

/* Once all files are finished, gives them their names and removes the rest of the earlier run. */
hl_status hl_run_output_commit(hl_run_output *output, hl_error *err);

/* Removes the drafts that were to replace an earlier run, unless they were committed. */
void hl_run_output_free(hl_run_output *output);

#endif
