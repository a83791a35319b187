/*
 * The seam between the wrappers and wherever their events go. rings.c sends them to `hotloop
 * threads`; a library that links another file in its place sends them elsewhere.
 *
 * All are called with the thread's wrappers switched off, and may change errno. None may be a
 * cancellation point.
 */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_EMIT_H
#define HL_TRACES_INTERPOSE_LIBRARY_EMIT_H

#include <sys/types.h>

#include "traces/events/event.h"

/* Once in each process, before all else. False if nobody listens; nothing is then called. */
bool hl_emit_open_process(bool forked);

/* Before the calling thread's first event, and after its last. False if there is no room for it. */
bool hl_emit_open_thread(uint32_t number);
void hl_emit_close_thread(void);

/* Stamps the event with the time and the calling thread. */
void hl_emit(const hl_event *event);

/* An HL_EVENT_SAMPLE of the calling thread, if there is such a thing. */
void hl_emit_sample(void);

/* Events are about to name code that was loaded after the process was opened. */
void hl_emit_new_code(void);

void hl_emit_blind_spot(uint32_t bit); /* also from a signal handler, within any of these */
void hl_emit_rank(uint32_t rank, uint32_t ranks);
void hl_emit_exit(int status);

/*
 * hl_emit_time() was `time` before `process` (0: the caller, perhaps a child of vfork) set out to
 * become `program`. NULL says that it failed.
 */
void hl_emit_launch(pid_t process, const char *program, uint64_t time);
uint64_t hl_emit_time(void);

#endif
