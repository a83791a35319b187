/* A private folder under $TMPDIR, and the tools that run in it. */
#ifndef HL_SIM_HARDWARE_SCRATCH_H
#define HL_SIM_HARDWARE_SCRATCH_H

#include <linux/limits.h>

#include "sim/hardware/folder.h"

typedef struct hl_scratch {
    char path[PATH_MAX];      /* absolute; empty until it is open */
    _Atomic bool kept;        /* a message has pointed to a log in it */
    const _Atomic bool *stop; /* once it is true, every run fails; may be NULL */
} hl_scratch;

typedef struct hl_version {
    char text[96]; /* empty if the tool did not run */
} hl_version;

/* What `program --version` prints, from its first number on: "0.23". */
hl_status hl_tool_version(hl_version *version, const char *program, hl_error *err);

/* Set `stop` first. It starts with these files. Close it even if this fails. */
hl_status hl_scratch_open(hl_scratch *scratch, const hl_folder *files, hl_error *err);

/*
 * argv may begin with "env" and one variable. Several threads may run tools at once. A failure
 * quotes the log's first error, and keeps the folder.
 */
hl_status hl_scratch_run(hl_scratch *scratch, const char *const argv[], const char *log,
                         hl_error *err);

/* Adds one of its files to `files`, under the name `as`. */
hl_status hl_scratch_collect(const hl_scratch *scratch, const char *name, hl_folder *files,
                             const char *as, hl_error *err);

void hl_scratch_close(hl_scratch *scratch); /* accepts a zeroed one */

#endif
