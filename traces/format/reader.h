/* Streams branches from a trace file in bounded memory. One caller at a time for each reader. */
#ifndef HL_TRACES_FORMAT_READER_H
#define HL_TRACES_FORMAT_READER_H

#include "common/error.h"
#include "traces/format/batch.h"
#include "traces/format/meta.h"

typedef struct hl_reader hl_reader;

/*
 * The part of a trace to read. Zeroed, it is the whole trace. A branch is inside if its own
 * instruction is.
 */
typedef struct hl_window {
    hl_position origin; /* where counting starts */
    uint64_t skip;      /* how much to pass over from there, counting all threads */
    uint64_t count;     /* how much to read after that; 0 for the rest */
    bool by_branch;     /* whether those two count branches rather than instructions */
    uint32_t thread;    /* 0 for all */
    uint64_t stop;      /* it ends after so many of the trace's branches at the latest; or 0 */
} hl_window;

/*
 * Opens a trace at the start of a window; NULL is the whole trace. The caller closes the reader. On
 * failure *out is NULL and err says why: "a.hlt: byte 96: chunk cut short".
 */
hl_status hl_reader_open(hl_reader **out, const char *path, const hl_window *window, hl_error *err);

/*
 * Makes the reader go on into another trace, as after a gap, so that the processes of one program
 * are counted together. Its threads keep their numbers, and its modules hide any that they overlap.
 * Only for a reader that has no window and has read nothing. Its flaw is left to the caller.
 */
hl_status hl_reader_append(hl_reader *reader, const char *path, hl_error *err);

/* Sets what hl_reader_flaw says, for a trace that is judged with its run. NULL for no flaw. */
void hl_reader_set_flaw(hl_reader *reader, const char *flaw);

/* Has it decode on its caller's thread. Otherwise another works ahead, on long traces. */
void hl_reader_use_one_thread(hl_reader *reader);

/*
 * Fills batch. HL_END follows the last. The batch stays valid until the reader has given one with
 * another dictionary, and is then called again.
 */
hl_status hl_reader_next(hl_reader *reader, hl_batch *batch, hl_error *err);

/* Goes back to the start of the window. The same batches follow, even if the file has grown. */
void hl_reader_rewind(hl_reader *reader);

/* NULL if the trace is complete, or else why it is not. Final once the reader has ended. */
const char *hl_reader_flaw(const hl_reader *reader);

/* Everything that the trace holds besides branches. Lives as long as the reader. */
const hl_meta *hl_reader_meta(const hl_reader *reader);

/* The place after the last branch that the file holds, whatever the window. */
hl_position hl_reader_length(const hl_reader *reader);

/* Whether the window goes on past that place. */
bool hl_reader_reaches_end(const hl_reader *reader);

/* How much of the window has been read, from 0 to 1. */
double hl_reader_progress(const hl_reader *reader);

void hl_reader_close(hl_reader *reader); /* accepts NULL */

#endif
