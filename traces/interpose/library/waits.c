/* Waits for something other than a lock: conditions, barriers, sleeps and raw futexes. */
#include <linux/futex.h>
#include <stdarg.h>
#include <sys/syscall.h>

#include "traces/events/process.h"
#include "traces/interpose/library/locks.h"

WRAPPER int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes)
{
    return MADE(LOCK(CONDITION, condition, 0), 0, REAL(pthread_cond_init)(condition, attributes));
}

WRAPPER int pthread_cond_destroy(pthread_cond_t *condition)
{
    return DESTROYED(LOCK(CONDITION, condition, 0), REAL(pthread_cond_destroy)(condition));
}

WRAPPER int pthread_cond_signal(pthread_cond_t *condition)
{
    hl_lock_note(CALLER, HL_EVENT_SIGNAL, LOCK(CONDITION, condition, 0), 0, 0);
    return REAL(pthread_cond_signal)(condition);
}

WRAPPER int pthread_cond_broadcast(pthread_cond_t *condition)
{
    hl_lock_note(CALLER, HL_EVENT_SIGNAL, LOCK(CONDITION, condition, HL_EVENT_BROADCAST), 0, 0);
    return REAL(pthread_cond_broadcast)(condition);
}

/* `until` is NULL for no limit, and `clock` for the condition's own. */
static int really_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, const clockid_t *clock,
                       const struct timespec *until)
{
    if (clock)
        return REAL(pthread_cond_clockwait)(condition, mutex, *clock, until);
    return until ? REAL(pthread_cond_timedwait)(condition, mutex, until)
                 : REAL(pthread_cond_wait)(condition, mutex);
}

/* A thread that is cancelled in the wait has its mutex again before its own handlers run. */
static void note_mutex_regained(void *mutex)
{
    hl_lock_attempted(mutex, 0);
}

static int wait_for_condition(hl_caller caller, pthread_cond_t *condition, pthread_mutex_t *mutex,
                              const clockid_t *clock, const struct timespec *until)
{
    if (hl_mutex_will_refuse(mutex))
        return really_wait(condition, mutex, clock, until);
    hl_prepared lock;
    hl_prepare(&lock, caller, LOCK(MUTEX, mutex, HL_EVENT_IMPLICIT));
    lock.event.kind = HL_EVENT_RELEASE;
    hl_note_prepared(&lock);
    hl_event wait = LOCK(CONDITION, condition, until ? HL_EVENT_TIMED : 0);
    wait.value = (uintptr_t)mutex;
    hl_note_wait(caller, wait);

    int error;
    pthread_cleanup_push(note_mutex_regained, &lock);
    error = really_wait(condition, mutex, clock, until);
    hl_note_resume(!error);
    pthread_cleanup_pop(error != ENOTRECOVERABLE);
    return error;
}

WRAPPER int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    return wait_for_condition(CALLER, condition, mutex, NULL, NULL);
}

WRAPPER int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                   const struct timespec *until)
{
    return wait_for_condition(CALLER, condition, mutex, NULL, until);
}

WRAPPER int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                   clockid_t clock, const struct timespec *until)
{
    return wait_for_condition(CALLER, condition, mutex, &clock, until);
}

WRAPPER int cnd_init(cnd_t *condition)
{
    return MADE(LOCK(CONDITION, condition, 0), 0, REAL(cnd_init)(condition));
}

WRAPPER void cnd_destroy(cnd_t *condition)
{
    pthread_cond_destroy((pthread_cond_t *)condition);
}

WRAPPER int cnd_signal(cnd_t *condition)
{
    return hl_c11_result(pthread_cond_signal((pthread_cond_t *)condition));
}

WRAPPER int cnd_broadcast(cnd_t *condition)
{
    return hl_c11_result(pthread_cond_broadcast((pthread_cond_t *)condition));
}

WRAPPER int cnd_wait(cnd_t *condition, mtx_t *mutex)
{
    return hl_c11_result(wait_for_condition(CALLER, (void *)condition, (void *)mutex, NULL, NULL));
}

WRAPPER int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *until)
{
    return hl_c11_result(wait_for_condition(CALLER, (void *)condition, (void *)mutex, NULL, until));
}

WRAPPER int pthread_barrier_init(pthread_barrier_t *barrier,
                                 const pthread_barrierattr_t *attributes, unsigned count)
{
    return MADE(LOCK(BARRIER, barrier, 0), count,
                REAL(pthread_barrier_init)(barrier, attributes, count));
}

WRAPPER int pthread_barrier_destroy(pthread_barrier_t *barrier)
{
    return DESTROYED(LOCK(BARRIER, barrier, 0), REAL(pthread_barrier_destroy)(barrier));
}

WRAPPER int pthread_barrier_wait(pthread_barrier_t *barrier)
{
    hl_note_wait(CALLER, LOCK(BARRIER, barrier, 0));
    int result = REAL(pthread_barrier_wait)(barrier);
    hl_note_resume(true);
    return result;
}

/* Each of these gives 0 if it slept to the end. */
#define SLEEP(call)                                                                                \
    ({                                                                                             \
        hl_note_wait(CALLER, LOCK(SLEEP, 0, 0));                                                   \
        __auto_type result_ = (call);                                                              \
        hl_note_resume(!result_);                                                                  \
        result_;                                                                                   \
    })

WRAPPER unsigned sleep(unsigned seconds)
{
    return SLEEP(REAL(sleep)(seconds));
}

WRAPPER int usleep(useconds_t microseconds)
{
    return SLEEP(REAL(usleep)(microseconds));
}

WRAPPER int nanosleep(const struct timespec *length, struct timespec *left)
{
    return SLEEP(REAL(nanosleep)(length, left));
}

WRAPPER int clock_nanosleep(clockid_t clock, int flags, const struct timespec *length,
                            struct timespec *left)
{
    return SLEEP(REAL(clock_nanosleep)(clock, flags, length, left));
}

WRAPPER int thrd_sleep(const struct timespec *length, struct timespec *left)
{
    return SLEEP(REAL(thrd_sleep)(length, left));
}

/* std::future, std::atomic's waits and Rust's locks come this way. */
WRAPPER long syscall(long number, ...)
{
    long a[6];
    va_list rest;
    va_start(rest, number);
    for (size_t i = 0; i < 6; i++)
        a[i] = va_arg(rest, long);
    va_end(rest);

    int operation = (int)a[1] & FUTEX_CMD_MASK;
    bool waits =
        number == SYS_futex &&
        (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET || operation == FUTEX_LOCK_PI);
    if (waits) {
        hl_note_blind_spot(HL_BLIND_FUTEX);
        hl_note_wait(CALLER, LOCK(FUTEX, a[0], a[3] ? HL_EVENT_TIMED : 0));
    }
    long result = REAL(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    if (waits)
        hl_note_resume(result == 0 || errno == EAGAIN);
    return result;
}
