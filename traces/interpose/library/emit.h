/*
 * The interface between the wrappers and wherever their events go. rings.c sends them to `hotloop
 * threads`; requests.c, linked in its place, sends them to `hotloop record --sync`.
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

/* Before the calling thread's first event. False if there is no room for the thread. */
bool hl_emit_open_thread(uint32_t number);

/* After its last event. */
void hl_emit_close_thread(void);

/* Sends a copy of the event, stamped with the time and the calling thread. May wait for room. */
void hl_emit(const hl_event *event);

/* Sends an HL_EVENT_SAMPLE of the calling thread's times, where real time is measured. */
void hl_emit_sample(void);

/* Events are about to name code that was loaded after the process was opened. */
void hl_emit_new_code(void);

/* Reports an HL_BLIND_ bit. A signal handler may call it from within any of these functions. */
void hl_emit_blind_spot(uint32_t bit);

/* Reports that this process is MPI rank `rank` of `ranks`. */
void hl_emit_rank(uint32_t rank, uint32_t ranks);

/* Reports that the process is about to exit. */
void hl_emit_exit(int status);

/*
 * Reports that `process` (0: the caller, perhaps a child of vfork) is starting `program`, or with
 * NULL that this failed. `time` is hl_emit_time() from before the attempt.
 */
void hl_emit_launch(pid_t process, const char *program, uint64_t time);

/* The time on the clock that stamps events. */
uint64_t hl_emit_time(void);

#endif
