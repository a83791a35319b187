/* The steps that all kinds of lock share. Calls here give 0 or an error number. */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_LOCKS_H
#define HL_TRACES_INTERPOSE_LIBRARY_LOCKS_H

#include <errno.h>

#include "traces/interpose/library/observe.h"

/* An event about a lock, with no kind yet. */
#define LOCK(lock_type, address, lock_flags)                                                       \
    ((hl_event){                                                                                   \
        .type = HL_OBJECT_##lock_type, .flags = (lock_flags), .object = (uintptr_t)(address)})

/* Notes what came of an attempt, and returns its error. */
int hl_lock_attempted(hl_prepared *lock, int error);

/* Notes an event of this kind, with `value`, unless there is an error; and returns that. */
int hl_lock_note(hl_caller caller, hl_event_kind kind, hl_event lock, uint64_t value, int error);

/* These three note a step in a lock's life, from within its wrapper. */
#define MADE(lock, value, call) hl_lock_note(CALLER, HL_EVENT_INIT, lock, value, call)
#define DESTROYED(lock, call) hl_lock_note(CALLER, HL_EVENT_DESTROY, lock, 0, call)
#define RELEASING(lock) hl_lock_note(CALLER, HL_EVENT_RELEASE, lock, 0, 0)

/* Tries first, so that only a lock that another thread holds counts as a wait. */
#define ACQUIRE_FROM(caller, lock, try_call, blocking_call)                                        \
    ({                                                                                             \
        hl_prepared prepared_;                                                                     \
        hl_prepare(&prepared_, caller, lock);                                                      \
        int error_ = (try_call);                                                                   \
        if (error_ && error_ != EOWNERDEAD) {                                                      \
            hl_note_wait(caller, prepared_.event);                                                 \
            error_ = (blocking_call);                                                              \
            hl_note_resume(!error_ || error_ == EOWNERDEAD);                                       \
        }                                                                                          \
        hl_lock_attempted(&prepared_, error_);                                                     \
    })

/* For a call that never blocks. */
#define TRY_FROM(caller, lock, try_call)                                                           \
    ({                                                                                             \
        hl_prepared prepared_;                                                                     \
        hl_prepare(&prepared_, caller, lock);                                                      \
        prepared_.event.flags |= HL_EVENT_TRY;                                                     \
        hl_lock_attempted(&prepared_, try_call);                                                   \
    })

#define ACQUIRE(...) ACQUIRE_FROM(CALLER, __VA_ARGS__)
#define TRY(...) TRY_FROM(CALLER, __VA_ARGS__)

/* Whether unlocking it will fail, because it checks for errors and the caller does not hold it. */
bool hl_mutex_will_refuse(const pthread_mutex_t *mutex);

/* C11's result for a POSIX error number. */
int hl_c11_result(int error);

#endif
