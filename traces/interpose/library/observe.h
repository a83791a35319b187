/*
 * What every wrapper uses to report a call. None of it changes errno, and all of it does nothing
 * while the thread is not being observed, so wrappers need not ask.
 */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_OBSERVE_H
#define HL_TRACES_INTERPOSE_LIBRARY_OBSERVE_H

#include "traces/interpose/library/real.h"
#include "traces/interpose/library/self.h"
#include "traces/interpose/library/unwind.h"

enum {
    HL_SHORT_STACK = 16 /* frames: unoptimised, std::map is a dozen deep above malloc */
};

/* Whether the calling thread may use emit.h. If so, hl_leave must follow. */
bool hl_enter(int *saved_errno);

/* Ends that use, and restores errno. */
void hl_leave(int saved_errno);

/* An event whose short stack was taken ahead of time, so as not to do that while holding a lock. */
typedef struct hl_prepared {
    hl_event event;
    uint64_t frames[HL_SHORT_STACK];
} hl_prepared;

/* Copies the event, and gives it the caller's short stack. */
void hl_prepare(hl_prepared *prepared, hl_caller caller, hl_event event);

/* Emits an event, with a short stack unless `caller` is NULL. */
void hl_note(hl_caller caller, const hl_event *event);

/* Emits one with its own stack. */
#define hl_note_prepared(prepared) hl_note(NULL, &(prepared)->event)

/* Emits the start of a wait, before a call that may block. */
void hl_note_wait(hl_caller caller, hl_event event);

/* Emits its end. A wait that a signal handler or longjmp leaves ends by itself. */
void hl_note_resume(bool succeeded);

/* Reports HL_BLIND_ bits. */
void hl_note_blind_spot(uint32_t bit);

/* Makes sure that the collector knows the module, before an event names a function in it. */
void hl_note_function(uintptr_t address);

/* A number for a thread that is about to be made; 0 if this one is not being observed. */
uint32_t hl_thread_reserve(void);

/* Call it first in the new thread, with the reserved number and its creator's. */
void hl_thread_begin(uint32_t number, uint32_t creator, bool in_mpi);

/* Remembers which thread has a handle. */
void hl_thread_register(pthread_t handle, uint32_t number);

/* The thread that has, or last had, a handle. 0 if that is unknown. */
uint32_t hl_thread_number(pthread_t handle);

/* Whether this process, or the one that it is a copy of, has been observed. Safe after vfork. */
bool hl_process_is_observed(void);

/* Reports the status of a process that is about to end. Safe after vfork. */
void hl_note_exit(int status);

#endif
