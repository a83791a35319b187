/*
 * A trace as a sweep knows it: by its contents, wherever it lies. NAME.simpoints counts as a trace
 * of its own, whose contents are those of the trace, the points and the weights.
 */
#ifndef HL_SIM_STUDY_TRACE_FILE_H
#define HL_SIM_STUDY_TRACE_FILE_H

#include <sys/stat.h>

#include "common/array.h"
#include "common/error.h"

enum {
    HL_MAX_TRACE_PARTS = 3
};

typedef struct hl_trace_file {
    char *path;                            /* absolute; a symbolic link keeps its own name */
    char hash[33];                         /* XXH3-128 of the whole file, in hexadecimal */
    struct stat parts[HL_MAX_TRACE_PARTS]; /* its files, when they were hashed */
} hl_trace_file;

/*
 * Reads the whole file to hash it. Fails if it is no trace. The caller frees trace->path either
 * way.
 */
hl_status hl_trace_file_identify(hl_trace_file *trace, const char *path, hl_error *err);

/* Whether the file still has the inode, size and time that it had when it was hashed. */
bool hl_trace_file_is_current(const hl_trace_file *trace);

/* Zeroed, it is empty. */
typedef HL_ARRAY(hl_trace_file) hl_trace_files;

/*
 * Adds a trace, and sets *duplicate to NULL. If an earlier one has the same contents, it adds
 * nothing, and sets *duplicate to that one's path, which the list owns.
 */
hl_status hl_trace_files_add(hl_trace_files *traces, const char *path, const char **duplicate,
                             hl_error *err);

/* Frees the paths and the list, and zeroes it. */
void hl_trace_files_free(hl_trace_files *traces);

#endif
