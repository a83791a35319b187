/* The scratch folder in which synthesis and simulation tools run, with their logs. */
#ifndef HL_SIM_HARDWARE_WORKDIR_H
#define HL_SIM_HARDWARE_WORKDIR_H

#include "common/scratch.h"
#include "sim/hardware/folder.h"

typedef struct hl_workdir {
    char path[PATH_MAX];      /* absolute; empty until it is open */
    _Atomic bool kept;        /* a message has pointed to a log in it */
    const _Atomic bool *stop; /* once it is true, every run fails; may be NULL */
} hl_workdir;

typedef struct hl_version {
    char text[96]; /* empty if the tool did not run */
} hl_version;

/* What `program --version` prints, from its first number on: "0.23". */
hl_status hl_tool_version(hl_version *version, const char *program, hl_error *err);

/* Makes the folder and writes `files` in it. Set `stop` first. Close it even if this fails. */
hl_status hl_workdir_open(hl_workdir *workdir, const hl_folder *files, hl_error *err);

/*
 * Runs a tool in the folder, and appends its output to the file `log` there. argv may begin with
 * "env" and one variable. Several threads may run tools at once. A failure quotes the log's first
 * error, and keeps the folder.
 */
hl_status hl_workdir_run(hl_workdir *workdir, const char *const argv[], const char *log,
                         hl_error *err);

/* Adds one of its files to `files`, under the name `as`. */
hl_status hl_workdir_collect(const hl_workdir *workdir, const char *name, hl_folder *files,
                             const char *as, hl_error *err);

/* Removes the folder, unless it is kept. Accepts a zeroed one. */
void hl_workdir_close(hl_workdir *workdir);

#endif
