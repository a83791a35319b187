/*
 * A run as the formats of timelines see it: threads, each with nested spans, and marks at which it
 * takes a lock or passes something on. Times are nanoseconds, or instructions shown as such.
 */
#ifndef HL_SIM_REPORT_EXPORT_CHRONICLE_H
#define HL_SIM_REPORT_EXPORT_CHRONICLE_H

#include <jansson.h>

#include "common/array.h"
#include "common/error.h"
#include "traces/format/meta.h"

typedef enum hl_term_role {
    HL_TERM_TEXT, /* it names no span */
    HL_TERM_FUNCTION,
    HL_TERM_STATE,
    HL_TERM_WAIT,
    HL_TERM_BARRIER,
    HL_TERM_MPI,
} hl_term_role;

/* A name. Everything else refers to terms by number, and number 0 is "". */
typedef struct hl_term {
    const char *text; /* valid UTF-8 */
    hl_term_role role;
    uint32_t file, line; /* of a function, if known */
} hl_term;

typedef enum hl_moment_kind {
    HL_MOMENT_ENTER,
    HL_MOMENT_LEAVE,
    HL_MOMENT_ACQUIRE,
    HL_MOMENT_RELEASE,
    HL_MOMENT_SEND,
    HL_MOMENT_RECEIVE,
    HL_MOMENT_WAKE, /* it ends another thread's wait */
    HL_MOMENT_WOKEN,
} hl_moment_kind;

typedef struct hl_moment {
    uint64_t time;
    hl_moment_kind kind;
    uint32_t name, place;
    uint32_t pair;  /* the same at both ends of a hold, a message or a wake-up, and nowhere else */
    uint32_t other; /* a hold's lock; the process at a message's other end */
    uint32_t order; /* a hold's turn at its lock, from 1; a message's tag */
    uint64_t bytes;
} hl_moment;

typedef struct hl_span {
    uint64_t start, end;
    uint32_t name, place;
    uint32_t serial; /* of two with equal times, the higher encloses the other */
} hl_span;

typedef struct hl_lane {
    uint32_t process, name;
    HL_ARRAY(hl_span) spans;
    HL_ARRAY(hl_moment) marks; /* all but entries and exits */
} hl_lane;

typedef struct hl_chronicle_process {
    uint32_t name, host;
} hl_chronicle_process;

/* Zeroed, it can be freed. */
typedef struct hl_chronicle {
    HL_ARRAY(hl_term) terms;
    json_t *term_numbers;
    HL_ARRAY(hl_chronicle_process) processes;
    HL_ARRAY(hl_lane) lanes;  /* by process */
    HL_ARRAY(uint32_t) notes; /* on its clock, and on what it lacks */
    bool is_mpi;              /* its processes are the ranks, in order */
    bool out_of_memory;       /* while it was being made */
} hl_chronicle;

/* For those who make one. These note a lack of memory, and hl_chronicle_finish reports it. */

/* NULL is "". */
uint32_t hl_chronicle_term(hl_chronicle *chronicle, const char *text, hl_term_role role);
uint32_t hl_chronicle_format(hl_chronicle *chronicle, hl_term_role role, const char *format, ...)
    HL_PRINTF(3, 4);
void hl_chronicle_note(hl_chronicle *chronicle, const char *lead, const char *text);

/* The name of the recorded program, or else `otherwise`. */
const char *hl_program_name(const hl_meta *meta, const char *otherwise);

/* Puts spans and marks in order. */
hl_status hl_chronicle_finish(hl_chronicle *chronicle, hl_error *err);

/* Gives a lane's moments in order of time, with its spans properly nested, up to 250 deep. */
typedef hl_status hl_moment_taker(void *taker, const hl_moment *moment, hl_error *err);
hl_status hl_lane_walk(const hl_lane *lane, hl_moment_taker *take, void *taker, hl_error *err);

void hl_chronicle_free(hl_chronicle *chronicle);

#endif
