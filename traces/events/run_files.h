/*
 * Turns the traces and event files that a user named into runs, each with all its files:
 *
 *     run.hlt                 the whole run: run.hlt, run.1.hlt, ..., of every MPI rank
 *     run.2.hlt               that process alone; or that rank, if it is a rank's first file
 *     run.1.hlt run.hlt       the whole run, each process once
 *     a.hlt b.hlt             two runs
 */
#ifndef HL_TRACES_EVENTS_RUN_FILES_H
#define HL_TRACES_EVENTS_RUN_FILES_H

#include "traces/events/naming.h"
#include "traces/events/run_file.h"

/* A member that the run lists, and that was not found. */
typedef struct hl_missing_file {
    char *path;   /* where it should be */
    bool foreign; /* a file of another run, or an unreadable one, is there instead */
    uint32_t rank;
    hl_run_member member; /* as listed */
} hl_missing_file;

typedef struct hl_run_files {
    const char *path; /* of the file that stands for the run: the first, if that was named */
    bool whole;       /* whether the run's first file was named, and so all of it is meant */
    HL_ARRAY(hl_run_file) files; /* by rank, then by number; never empty */
    HL_ARRAY(hl_missing_file) missing;
    hl_file_names stale; /* named like its files, but no part of it */

    /* NULL, or why `files` are not all that was meant. Each file's reader knows its own flaws. */
    char *flaw;
    /* NULL, or what to tell the user of a trace that lists no members and may have had some. */
    char *note;
} hl_run_files;

typedef HL_ARRAY(hl_run_files) hl_named_runs;

/*
 * Lists the runs in the order in which they were first named. The paths end in NULL. Fails if a
 * named file cannot be opened. Free the result either way.
 */
hl_status hl_run_files_find(hl_named_runs *runs, const char *const *paths, hl_error *err);

/* Frees the runs, and leaves the list empty. */
void hl_named_runs_free(hl_named_runs *runs);

#endif
