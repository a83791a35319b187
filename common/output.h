/*
 * An output file that takes its name only once it is whole, so that a failed command never
 * destroys what was there. Devices and pipes are written directly. A trace, an event file or a
 * database is only ever replaced by another of its kind.
 */
#ifndef HL_COMMON_OUTPUT_H
#define HL_COMMON_OUTPUT_H

#include <stdio.h>

#include "common/input_kind.h"

typedef struct hl_output {
    FILE *stream;
    char *path;      /* as the user gave it, for messages */
    char *target;    /* path with symbolic links resolved; NULL when written directly */
    char *temporary; /* NULL while the file has no name at all */
} hl_output;

/* Opens `stream` for writing. Commit or discard it later; after a failure neither is needed. */
hl_status hl_output_open(hl_output *output, const char *path, hl_error *err);

/* Fails as hl_output_open would, so that long work need not start in vain. Changes nothing. */
hl_status hl_output_check(const char *path, hl_error *err);

/* As hl_output_open, for a file that holds a command line: only its owner may read it. */
hl_status hl_output_open_private(hl_output *output, const char *path, hl_error *err);

/* Open and check an output that is itself a trace, an event file or a database. It is private. */
hl_status hl_output_open_as(hl_output *output, const char *path, hl_input_kind kind, hl_error *err);
hl_status hl_output_check_as(const char *path, hl_input_kind kind, hl_error *err);

/* Reports any earlier write error, or else moves the file into place. Closes it either way. */
hl_status hl_output_commit(hl_output *output, hl_error *err);

/* Leaves nothing behind. Accepts a zeroed or closed output. */
void hl_output_discard(hl_output *output);

#endif
