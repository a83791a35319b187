/*
 * A run in the form that timeline formats share. Each thread has a lane. A lane has spans, which
 * nest (calls, waits), and point events (taking a lock, sending a message, waking a thread). Times
 * are nanoseconds, or instructions that are written as nanoseconds.
 *
 * call_timeline.h and thread_timeline.h build one; perfetto.c and otf2.c write it.
 */
#ifndef HL_SIM_REPORT_EXPORT_TIMELINE_H
#define HL_SIM_REPORT_EXPORT_TIMELINE_H

#include <jansson.h>

#include "common/array.h"
#include "common/error.h"
#include "traces/format/meta.h"

/* What kind of span a string names. */
typedef enum hl_timeline_role {
    HL_ROLE_TEXT, /* it names no span */
    HL_ROLE_FUNCTION,
    HL_ROLE_STATE,
    HL_ROLE_WAIT,
    HL_ROLE_BARRIER,
    HL_ROLE_MPI,
} hl_timeline_role;

/*
 * An entry of the string table. Every `name`, `place`, `host`, `file` and note below is an id,
 * which is an index into that table. Id 0 is "".
 */
typedef struct hl_timeline_string {
    const char *text; /* valid UTF-8 */
    hl_timeline_role role;
    uint32_t file, line; /* of a function, if known */
} hl_timeline_string;

typedef enum hl_timeline_event_kind {
    HL_TIMELINE_ENTER, /* a span starts */
    HL_TIMELINE_LEAVE,
    HL_TIMELINE_ACQUIRE,
    HL_TIMELINE_RELEASE,
    HL_TIMELINE_SEND,
    HL_TIMELINE_RECEIVE,
    HL_TIMELINE_WAKE, /* it ends another thread's wait */
    HL_TIMELINE_WOKEN,
} hl_timeline_event_kind;

typedef struct hl_timeline_event {
    uint64_t time;
    hl_timeline_event_kind kind;
    uint32_t name, place;
    uint32_t pair;  /* shared by just the two ends of a lock's hold, a message or a wake-up */
    uint32_t other; /* the lock; or the process at a message's other end */
    uint32_t order; /* which acquisition of the lock this is, from 1; or a message's tag */
    uint64_t bytes; /* of a message */
} hl_timeline_event;

typedef struct hl_timeline_span {
    uint64_t start, end;
    uint32_t name, place;
    uint32_t serial; /* of two spans with equal times, the higher encloses the other */
} hl_timeline_span;

typedef struct hl_timeline_lane {
    uint32_t process, name;
    HL_ARRAY(hl_timeline_span) spans;
    HL_ARRAY(hl_timeline_event) events; /* no ENTER or LEAVE: a walk makes those from the spans */
} hl_timeline_lane;

typedef struct hl_timeline_process {
    uint32_t name, host;
} hl_timeline_process;

/* Start with a zeroed one. */
typedef struct hl_timeline {
    HL_ARRAY(hl_timeline_string) strings;
    json_t *string_ids; /* an object that maps each text to its id, and owns the texts */
    HL_ARRAY(hl_timeline_process) processes;
    HL_ARRAY(hl_timeline_lane) lanes; /* ordered by process */
    HL_ARRAY(uint32_t) notes;         /* remarks on its clock, and on what it lacks */
    bool is_mpi;                      /* its processes are the ranks, in order */
    bool out_of_memory;               /* set while building; hl_timeline_finish reports it */
} hl_timeline;

/*
 * Returns the id of `text`, and adds a copy to the string table if it is new. NULL counts as "".
 * When memory runs out, it sets out_of_memory and returns 0.
 */
uint32_t hl_timeline_intern(hl_timeline *timeline, const char *text, hl_timeline_role role);

/* The same for a text made as by printf, which is cut to the size of an error message. */
uint32_t hl_timeline_intern_format(hl_timeline *timeline, hl_timeline_role role, const char *format,
                                   ...) HL_PRINTF(3, 4);

/* Adds the note "LEAD: TEXT". */
void hl_timeline_note(hl_timeline *timeline, const char *lead, const char *text);

/* The recorded program's file name, or else that of `otherwise`. It points into one of the two. */
const char *hl_program_name(const hl_meta *meta, const char *otherwise);

/* Call after adding spans or events, and before walking. Sorts each lane by time. */
hl_status hl_timeline_finish(hl_timeline *timeline, hl_error *err);

typedef hl_status hl_timeline_event_taker(void *taker, const hl_timeline_event *event,
                                          hl_error *err);

/*
 * Passes `take` the lane's events in order of time, with an ENTER and a LEAVE for each span. A span
 * is cut to fit the one around it, and left out if it lies over 250 deep. Stops at a failure.
 */
hl_status hl_timeline_lane_walk(const hl_timeline_lane *lane, hl_timeline_event_taker *take,
                                void *taker, hl_error *err);

/* Frees what it holds, and leaves it zeroed. */
void hl_timeline_free(hl_timeline *timeline);

#endif
