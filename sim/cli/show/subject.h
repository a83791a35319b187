/* What `show` is asked for, and how that is found in a trace: a path, an iteration or a loop. */
#ifndef HL_SIM_CLI_SHOW_SUBJECT_H
#define HL_SIM_CLI_SHOW_SUBJECT_H

#include "sim/cli/support/trace.h"
#include "sim/paths/loop_paths.h"
#include "sim/paths/loop_profile.h"

typedef struct show_name {
    enum {
        SHOW_BY_ID,
        SHOW_BY_ADDRESS, /* 0x4308 */
        SHOW_BY_OFFSET,  /* gzip+0x4308 */
        SHOW_BY_LINE,    /* deflate.c:412 */
    } form;
    const char *text;
    size_t file_length; /* of the module or the source file, with which the text starts */
    uint64_t number;    /* the address, the offset or the line */
    hl_id_prefix id;
    bool is_iteration; /* even if a path has the id too */
    hl_path_rule rule; /* of the paths among which an id is sought */
} show_name;

/* HL_MISUSE unless the text has one of those forms. The name points into it. */
hl_status show_name_parse(show_name *name, const char *text, hl_error *err);

/* Zeroed, it is empty. */
typedef struct show_subject {
    hl_profile *profile;
    const hl_path *path; /* if it is a path; the rest is then unset */
    hl_loop_profile loops;
    const hl_loop *loop; /* itself, or the iteration's */
    bool is_iteration;
    hl_iteration iteration;
    bool is_absent; /* the search failed because nothing has that name */
} show_subject;

/* Reads the trace; only once for a path. Free the subject even on failure. */
hl_status show_subject_find(show_subject *subject, cli_trace *trace, const show_name *name,
                            hl_error *err);

/* Finds the window's loops, whether or not the trace has been read before. */
hl_status show_subject_read_loops(show_subject *subject, cli_trace *trace, hl_loop_detail detail,
                                  hl_error *err);

void show_subject_free(show_subject *subject);

#endif
