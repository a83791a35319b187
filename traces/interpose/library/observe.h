/*
 * What every wrapper uses to tell of a call. None of it changes errno, and all of it does nothing
 * while the thread is not being observed, so wrappers need not ask.
 */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_OBSERVE_H
#define HL_TRACES_INTERPOSE_LIBRARY_OBSERVE_H

#include "traces/interpose/library/real.h"
#include "traces/interpose/library/unwind.h"

enum {
    HL_SHORT_STACK = 16 /* frames: unoptimised, std::map is a dozen deep above malloc */
};

extern __thread struct hl_self {
    unsigned muted;  /* above 0, its calls are the allocator's, MPI's or ours: not the program's */
    bool in_mpi;     /* and so are those of any thread that it makes */
    bool creating;   /* it is within pthread_create */
    bool noting;     /* it is within emit.h, so any call comes from a signal handler */
    bool open;       /* it can emit */
    bool unseen;     /* there was no room for it */
    uint32_t number; /* 0 until it has started */
    bool waiting;
    hl_event wait; /* without its stack */
} hl_self;

/* Brackets the use of emit.h. If hl_enter is true, hl_leave must follow. */
bool hl_enter(int *saved_errno);
void hl_leave(int saved_errno);

/* An event whose short stack was taken ahead of time, so as not to do that while holding a lock. */
typedef struct hl_prepared {
    hl_event event;
    uint64_t frames[HL_SHORT_STACK];
} hl_prepared;

void hl_prepare(hl_prepared *prepared, hl_caller caller, hl_event event);

/* Emits it, with a short stack unless `caller` is NULL. */
void hl_note(hl_caller caller, const hl_event *event);

/* Emits one with its own stack. */
#define hl_note_prepared(prepared) hl_note(NULL, &(prepared)->event)

/* Brackets a call that may block. A wait that a signal handler or longjmp leaves ends by itself. */
void hl_wait(hl_caller caller, hl_event event);
void hl_resume(bool succeeded);

void hl_note_blind_spot(uint32_t bit);

/* Before an event gives this address as a function's. */
void hl_note_function(uintptr_t address);

/* A number for a thread that is about to be made; 0 if this one is not being observed. */
uint32_t hl_thread_reserve(void);

/* First thing in the new thread. */
void hl_thread_begin(uint32_t number, uint32_t creator, bool in_mpi);

/* Which thread has, or last had, a handle. 0 if that is unknown. */
void hl_thread_register(pthread_t handle, uint32_t number);
uint32_t hl_thread_number(pthread_t handle);

/* Whether this process, or the one that it is a copy of, has been observed. Safe after vfork. */
bool hl_process_is_observed(void);

/* For a process that is about to end. Safe after vfork. */
void hl_note_exit(int status);

#endif
