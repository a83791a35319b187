/*
 * One thread's file of a drmemtrace, as DynamoRIO's clients/drcachesim/common/trace_entry.h defines
 * it. A little-endian record is a type (2 bytes), a size (2) and an address as wide as the
 * machine's. A marker has its own type in the size, and its value in the address.
 */
#ifndef HL_TRACES_IMPORT_DRMEMTRACE_THREAD_H
#define HL_TRACES_IMPORT_DRMEMTRACE_THREAD_H

#include "traces/import/job.h"

/* Zero it, and set the first three fields. */
typedef struct hl_drmemtrace_thread {
    hl_import_job *job;
    hl_input *input;
    uint32_t number; /* in the trace that is written */

    size_t record_size; /* 0 until the header is read */
    uint64_t version, process, id, window;
    uint64_t time; /* of the latest timestamp */
    bool is_in_kernel, has_footer, has_ended;

    enum {
        HL_DRMEMTRACE_NEW,
        HL_DRMEMTRACE_EXECUTED, /* `last` awaits the next address */
        HL_DRMEMTRACE_TRAPPED,  /* at last.pc; the handler's address is next */
        HL_DRMEMTRACE_LOST,     /* instructions are missing before the next one */
    } state;
    hl_insn last;
    bool may_go_anywhere; /* whether a jump after `last` is no sign of a gap */
    bool is_aborting;     /* a restartable sequence */
    uint64_t insns;       /* since the last branch, with `last` */
} hl_drmemtrace_thread;

/* The size of a record, if the bytes open with a header; otherwise 0. */
size_t hl_drmemtrace_record_size(const uint8_t *start, size_t size);

/* Writes the thread's branches up to its next timestamp, or to its end. */
hl_status hl_drmemtrace_thread_advance(hl_drmemtrace_thread *thread, hl_error *err);

#endif
