/* What one trace or event file says of its process, and of its place in a run. */
#ifndef HL_TRACES_EVENTS_RUN_FILE_H
#define HL_TRACES_EVENTS_RUN_FILE_H

#include "traces/format/meta.h"

typedef struct hl_run_file {
    char *path;
    bool is_trace;
    hl_run_place place; /* an event file that states none still has its `run`, `rank` and `ranks` */
    uint64_t process;   /* its process id, which an exec keeps; 0 if unknown */
    char *program;      /* its argv[0]; empty if unknown */
    uint64_t insns;     /* all that a trace holds; 0 for an event file */
    bool ended;         /* false if the file is cut short, and so lacks the next two */
    hl_ending ending;
    hl_member_list member_list;
    uint64_t device, inode;
} hl_run_file;

/* Reads no branches or events. The message names the file. Free it even on failure. */
hl_status hl_run_file_read(hl_run_file *file, const char *path, hl_error *err);

/* Whether both are of one run. An import, or a trace that states no place, is a run by itself. */
bool hl_run_file_same_run(const hl_run_file *a, const hl_run_file *b);

/* HL_TRACE_SUFFIX or HL_EVENTS_SUFFIX. */
const char *hl_run_file_suffix(const hl_run_file *file);

/* Frees what it holds, and zeroes it. */
void hl_run_file_free(hl_run_file *file);

#endif
