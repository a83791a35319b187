/* A trace as a sweep knows it: by its contents, wherever it lies. */
#ifndef HL_SIM_STUDY_TRACE_FILE_H
#define HL_SIM_STUDY_TRACE_FILE_H

#include <sys/stat.h>

#include "common/array.h"
#include "common/error.h"

typedef struct hl_trace_file {
    char *path;       /* absolute; a symbolic link keeps its own name */
    char hash[33];    /* XXH3-128 of the whole file, in hexadecimal */
    struct stat file; /* when it was hashed */
} hl_trace_file;

/* Fails if the file is no trace. The caller frees `path`, even on failure. */
hl_status hl_trace_file_identify(hl_trace_file *trace, const char *path, hl_error *err);

/* Whether the file has been left alone since. */
bool hl_trace_file_is_current(const hl_trace_file *trace);

/* Zeroed, it is empty. */
typedef HL_ARRAY(hl_trace_file) hl_trace_files;

/* Adds a trace; or, if an earlier one has the same contents, sets *twin to that one's path. */
hl_status hl_trace_files_add(hl_trace_files *traces, const char *path, const char **duplicate,
                             hl_error *err);

void hl_trace_files_free(hl_trace_files *traces);

#endif
