/* What `hotloop record` is asked to do, and what comes of it. */
#ifndef HL_TRACES_RECORDER_RECORDING_H
#define HL_TRACES_RECORDER_RECORDING_H

#include "common/array.h"
#include "common/error.h"
#include "traces/format/batch.h"
#include "traces/format/meta.h"

/* Each process applies it to its own instructions. Zeroed, it is the whole run. */
typedef struct hl_record_window {
    const char *start_at; /* a function; counting starts when it is first entered */
    const char *stop_at;  /* a function; the window ends when it is entered, if not before */
    uint64_t skip, count; /* instructions; a count of 0 is the rest */
} hl_record_window;

typedef struct hl_record_request {
    const char *output;
    const char *const *command;          /* ends in NULL */
    const char *const *valgrind_options; /* ends in NULL; may be NULL */
    const char *sysroot;                 /* where a foreign program's libraries are; may be NULL */
    hl_record_window window;
    bool then_kill; /* whether the first process to fill its window ends the whole run */
    bool sync;      /* whether to record thread events too */

    /* Called with `context`; both are required. */
    void (*on_progress)(void *context, uint64_t branches);
    void (*on_note)(void *context, const char *line);
    void *context;
} hl_record_request;

typedef struct hl_recorded_trace {
    char *path;
    char *program; /* its argv[0] */
    hl_position length;
    hl_ending ending;
    uint32_t blind_spots; /* with `sync`; see hl_blind_spot_text */
} hl_recorded_trace;

typedef struct hl_recording {
    int wait_status; /* of the program, as from waitpid; 0 if `then_kill` ended the run */
    HL_ARRAY(hl_recorded_trace) traces; /* in order of their start */
    uint64_t unrecorded;                /* processes that ran without a recorder */
    bool stop_entered;                  /* some process's window ended at stop_at */
    char *leftover;                     /* NULL, or another file that is named like them */
} hl_recording;

#endif
